package dev.ucc.bootstrap.launcher;

import dev.ucc.UccException;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.config.Words;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's invitation goes through the key-value store of MPICH's launcher. Once a process has
 * spoken to it, that launcher kills the host's other ranks if the process exits without PMI's
 * finalize. It answers nothing after that, so a shutdown hook sends it, and a program can open many
 * contexts.
 */
final class PmiMethod implements RendezvousMethod {
  private static final long REPLY_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long MAX_PAUSE_MILLIS = 20;

  private static final long FINALIZE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final AtomicBoolean HAS_HOOK = new AtomicBoolean();

  private final LauncherDetection place;
  private final ListenPolicy policy;
  private final JoinDeadline deadline;
  private final PmiSocket socket;
  private String space = "";
  private @Nullable String invitation;

  PmiMethod(LauncherDetection place, ListenPolicy policy, JoinDeadline deadline) {
    this.place = place;
    this.policy = policy;
    this.deadline = deadline;
    socket =
        new PmiSocket(
            Rendezvous.number("PMI_FD", place.around.get("PMI_FD"), 0, Integer.MAX_VALUE));
  }

  /** A program in between may have closed the socket, and its number may be in other use. */
  static boolean isOffered(ProcessEnvironment around) {
    int proxy = around.nearest(LauncherKind.MPICH);
    if (proxy < 0 || !around.get("PMI_FD").matches("[0-9]+")) {
      return false;
    }
    String started = proxy == 0 ? "self" : Long.toString(around.ancestors().get(proxy - 1).pid());
    try {
      Path own = Files.readSymbolicLink(Path.of("/proc/self/fd", around.get("PMI_FD")));
      return own.toString().startsWith("socket:")
          && own.equals(
              Files.readSymbolicLink(Path.of("/proc", started, "fd", around.get("PMI_FD"))));
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public List<ServerSocketChannel> listen() throws IOException {
    return policy.listen(false);
  }

  @Override
  public void announce(StoreAddress own) throws IOException, InterruptedException {
    putAndWait(own.encode());
  }

  @Override
  public StoreAddress look() throws IOException, InterruptedException {
    if (invitation == null) {
      try {
        putAndWait("here");
        invitation = get(0).getOrDefault("value", "");
      } catch (IOException e) {
        throw new UccException("init: " + e.getMessage(), e);
      }
    }
    return StoreAddress.decode(invitation);
  }

  private void putAndWait(String value) throws IOException, InterruptedException {
    if (!HAS_HOOK.getAndSet(true)) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::sendFinalize, "ucc-pmi-finalize"));
    }
    space = ask("cmd=get_my_kvsname", "my_kvsname").getOrDefault("kvsname", "");
    ask(
        "cmd=put kvsname=%s key=ucc-%d value=%s".formatted(space, place.rank(), value),
        "put_result");
    socket.send("cmd=barrier_in");
    for (long pause = 1; socket.poll() == null; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
      if (deadline.isOver()) {
        throw giveUp();
      } else if (deadline.isTimeToWarn()) {
        deadline.warn("not all of mpiexec's ranks have come");
      }
      TimeUnit.MILLISECONDS.sleep(pause);
    }
  }

  /** The launcher passes a host's values on only once all of that host's ranks have come. */
  private UccException giveUp() throws IOException, InterruptedException {
    List<Integer> unheard = new ArrayList<>();
    for (int rank = 0; rank < place.size(); rank++) {
      if (rank != place.rank() && !"0".equals(get(rank).get("rc"))) {
        unheard.add(rank);
      }
    }
    String who = unheard.isEmpty() ? "one of mpiexec's ranks" : Words.ranks(unheard);
    return deadline.timeout(
        (unheard.size() > 1 ? "some of " : "") + who + " did not join", unheard);
  }

  private void sendFinalize() {
    try {
      ask("cmd=finalize", "finalize_ack", FINALIZE_NANOS);
    } catch (IOException _) {
      // The launcher has gone, or an MPI library in this process has finalized.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<String, String> get(int rank) throws IOException, InterruptedException {
    return ask("cmd=get kvsname=%s key=ucc-%d".formatted(space, rank), "get_result");
  }

  private Map<String, String> ask(String request, String reply)
      throws IOException, InterruptedException {
    return ask(request, reply, REPLY_NANOS);
  }

  private Map<String, String> ask(String request, String reply, long limitNanos)
      throws IOException, InterruptedException {
    socket.send(request);
    for (long start = System.nanoTime(); System.nanoTime() - start < limitNanos; ) {
      Map<String, String> fields = socket.poll();
      if (fields != null && reply.equals(fields.get("cmd"))) {
        return fields;
      }
      TimeUnit.MILLISECONDS.sleep(1);
    }
    throw new IOException("mpiexec does not answer");
  }

  @Override
  public String toString() {
    return "through mpiexec";
  }
}
