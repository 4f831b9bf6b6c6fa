package dev.ucc.tools.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.UccException;
import dev.ucc.net.OpenFiles;
import dev.ucc.net.SocketAddresses;
import dev.ucc.tools.output.Pump;
import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.Program;
import dev.ucc.tools.remote.AgentConnection;
import dev.ucc.tools.remote.Frame;
import dev.ucc.tools.remote.Frame.Kind;
import dev.ucc.tools.remote.Ssh;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's hand on another host: a {@link LocalHost} that takes its orders from standard
 * input. When they stop, it ends the ranks.
 */
public final class Agent implements AgentConnection.Listener {
  /** The stream that carries the launcher's standard input. */
  static final int INPUT = 0;

  private final AgentConnection connection = new AgentConnection(this);
  private final RankInput input = new RankInput(connection.inflow(INPUT));
  private final BlockingQueue<Frame> orders = new LinkedBlockingQueue<>();
  private final CountDownLatch dismissed = new CountDownLatch(1);
  private final List<Pump> pumps = new ArrayList<>();
  private final AgentSetup setup;
  private final Path cache;
  private volatile @Nullable LocalHost host;

  private Agent(AgentSetup setup, Path cache) {
    this.setup = setup;
    this.cache = cache;
  }

  /** Serves one job. The argument is the folder that holds the files which were sent. */
  public static void main(String[] args) throws IOException, InterruptedException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    out.write(("\n" + Ssh.MARK + "running\n").getBytes(UTF_8));
    AgentSetup setup = AgentSetup.of(Frame.read(new DataInputStream(System.in)));
    Agent agent = new Agent(setup, Path.of(args[0]));
    agent.connection.start(System.in, out, setup.silence());
    agent.run();
  }

  @Override
  public void received(Frame frame) {
    if (frame.kind() == Kind.ENDED) {
      dismissed.countDown();
    } else if (frame.kind() == Kind.KILL) {
      // The thread that obeys orders may be waiting for the ranks' grace to end.
      LocalHost ranks = host;
      if (ranks != null) {
        ranks.kill();
      }
    } else {
      orders.add(frame);
    }
  }

  @Override
  public void lost(String how) {
    orders.add(Frame.of(Kind.END, 1));
    dismissed.countDown();
  }

  private void run() throws InterruptedException {
    boolean succeeded = false;
    try {
      succeeded = obey(prepare());
    } catch (LaunchException e) {
      report(e.status(), e);
    } catch (IOException | UccException e) {
      report(LaunchException.FAILURE, e);
    } finally {
      LocalHost ranks = host;
      if (ranks != null) {
        ranks.end(succeeded);
      }
    }
    long endedNanos = System.nanoTime();
    for (Pump pump : pumps) {
      // With the launcher gone, a child that writes for ever would keep this process too.
      if (dismissed.getCount() > 0) {
        pump.drain(endedNanos);
      }
    }
    // The launcher's echo shows that all before it has arrived.
    connection.send(Frame.of(Kind.ENDED, 0));
    dismissed.await();
  }

  private void report(int status, Exception cause) {
    connection.send(
        Frame.of(
            Kind.FAILED, status, List.of(OpenFiles.explain(String.valueOf(cause.getMessage())))));
  }

  private LocalHost prepare() throws IOException, InterruptedException {
    Invocation invocation = invocation();
    Program program =
        setup.classPath().isEmpty()
            ? Program.command(invocation)
            : new Program.MainClass(setup.program(), invocation.classPath(), invocation);
    String store = SocketAddresses.format(StoreFinder.find(setup));
    LocalHost.Share share =
        new LocalHost.Share(
            setup.jobId(), setup.hostNumber(), setup.localRanks(), setup.binding(), setup.grace());
    LocalHost ranks = new LocalHost(share, invocation, program, JobSettings.of(invocation), input);
    host = ranks;
    connection.send(Frame.of(Kind.READY, 0, List.of(store)));
    return ranks;
  }

  private Invocation invocation() {
    Map<String, Optional<String>> changes = Invocation.restoredVariables();
    variables(setup.variables()).forEach((name, value) -> changes.put(name, Optional.of(value)));
    List<String> jvmOptions = new ArrayList<>(setup.jvmOptions());
    if (!setup.configFile().isEmpty()) {
      changes.put(
          JobSettings.CONFIG_FILE, Optional.of(cache.resolve(setup.configFile()).toString()));
      jvmOptions.removeIf(each -> each.startsWith("-D" + JobSettings.CONFIG_FILE_PROPERTY + "="));
    }
    ClassPath classPath = new ClassPath(setup.classPath().stream().map(cache::resolve).toList());
    return new Invocation(
        setup.program(), setup.arguments(), classPath, jvmOptions, changes, Optional.empty());
  }

  /** Carries out orders until the job is over, and returns whether it succeeded. */
  private boolean obey(LocalHost ranks) throws InterruptedException {
    while (true) {
      Frame order = orders.take();
      switch (order.kind()) {
        case START -> start(ranks, order.number(), order.words());
        case END_RANKS -> ranks.endRanks();
        case WARN -> ranks.warn();
        case END_CHILDREN -> ranks.endChildren(order.number());
        case END -> {
          return order.number() == 0;
        }
        default -> throw new IllegalStateException("a launcher does not send " + order.kind());
      }
    }
  }

  private void start(LocalHost ranks, int rank, List<String> words) {
    int stream = Integer.parseInt(words.get(1));
    try {
      ranks.start(
          rank,
          Integer.parseInt(words.get(0)),
          variables(words.subList(2, words.size())),
          (_, out, err) -> {
            pumps.add(Pump.start("uccrun-out-" + rank, out, connection.outflow(stream), null));
            pumps.add(Pump.start("uccrun-err-" + rank, err, connection.outflow(stream + 1), null));
          },
          exit ->
              connection.send(
                  Frame.of(Kind.EXITED, rank, List.of("" + exit.pid(), "" + exit.status()))));
    } catch (IOException e) {
      throw new LaunchException(
          LaunchException.NOT_RUNNABLE, "rank " + rank + ": " + e.getMessage());
    }
  }

  private static Map<String, String> variables(List<String> assignments) {
    Map<String, String> variables = new HashMap<>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      variables.put(parts[0], parts[1]);
    }
    return variables;
  }
}
