package dev.ucc.bootstrap.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.ConfigException;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Lobby;
import dev.ucc.bootstrap.LobbyGuest;
import dev.ucc.bootstrap.OpenFiles;
import dev.ucc.bootstrap.OwnRendezvous;
import dev.ucc.bootstrap.Rejection;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.Secret;
import dev.ucc.config.Words;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Brings together ranks whose launcher holds no store. Rank 0 opens a {@link Lobby} at a {@link
 * RendezvousMethod}, and its one allgather then serves as a caller's own would. Use it on one
 * thread.
 */
public final class LaunchedMeeting {
  private static final long SLICE_MILLIS = 50;
  private static final long MAX_PAUSE_MILLIS = 200;
  private static final long ROLL_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Detection place;
  private final RendezvousMethod method;
  private final JoinDeadline deadline;
  private @Nullable Invitation own;
  private String lobbySecret = "";

  private LaunchedMeeting(Detection place, RendezvousMethod method, JoinDeadline deadline) {
    this.place = place;
    this.method = method;
    this.deadline = deadline;
  }

  /** Returns the way to the job's store where that needs no meeting, and else null. */
  public static @Nullable Rendezvous unneeded(Detection place) {
    if (place.launcher == null && !place.rendezvous().isEmpty()) {
      throw new ConfigException(
          "UCC_RANK and UCC_WORLD_SIZE are not set, though UCC_RENDEZVOUS is, and no launcher is in"
              + " sight; set them, or start the job with a launcher");
    } else if (place.size() == 1) {
      return Rendezvous.alone();
    }
    return place.isUccrun()
        ? Rendezvous.launched(
            Integer.toString(place.rank()),
            Integer.toString(place.size()),
            place.rendezvous(),
            place.secret())
        : null;
  }

  /** Waits for all ranks, and returns the way to the store that rank 0 then holds. */
  public static Rendezvous hold(Detection place, ListenPolicy policy, JoinDeadline deadline) {
    if (place.launcher == null) {
      return Rendezvous.alone();
    }
    try {
      RendezvousMethod method =
          new RendezvousMethods(place, place.launcher, policy).choose(deadline);
      LaunchedMeeting meeting = new LaunchedMeeting(place, method, deadline);
      return place.rank() == 0 ? meeting.host(policy) : meeting.attend(policy);
    } catch (IOException e) {
      throw new UccException("init: " + place + ", cannot meet the others: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private Rendezvous host(ListenPolicy policy) throws IOException, InterruptedException {
    String secret = method.secret();
    List<ServerSocketChannel> listeners = method.listen();
    try (var _ = new Lobby(listeners, place.size(), secret)) {
      List<InetSocketAddress> addresses = new ArrayList<>();
      for (ServerSocketChannel listener : listeners) {
        addresses.add((InetSocketAddress) listener.getLocalAddress());
      }
      own = new Invitation(secret, addresses);
      method.announce(own);
      return attend(policy);
    } finally {
      method.withdraw();
    }
  }

  private Rendezvous attend(ListenPolicy policy) {
    return OwnRendezvous.meet(place.rank(), place.size(), policy, this::allgather, this::jobSecret);
  }

  /** What crosses the lobby's connections is not private, so it only salts the lobby's secret. */
  private String jobSecret(String offered) {
    return HexFormat.of().formatHex(new Secret(lobbySecret).sign("job", offered.getBytes(UTF_8)));
  }

  private List<byte[]> allgather(byte[] value) {
    try {
      for (long pause = 5; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
        try {
          return visit(own != null ? own : method.look(), value);
        } catch (IOException e) {
          if (Thread.interrupted()) {
            throw new InterruptedException();
          }
          notYet(e);
        }
        TimeUnit.MILLISECONDS.sleep(pause);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private void notYet(IOException cause) {
    String problem = "cannot reach rank 0: " + cause.getMessage() + where();
    if ((cause instanceof Rejection && !method.mayBeStale()) || OpenFiles.areExhausted(cause)) {
      throw new UccException("init: " + problem, cause);
    } else if (deadline.isOver()) {
      throw deadline.timeout("rank 0 did not join, or this rank " + problem, List.of(0));
    } else if (deadline.isTimeToWarn()) {
      deadline.warn(problem);
    }
  }

  private List<byte[]> visit(Invitation invitation, byte[] value)
      throws IOException, InterruptedException {
    lobbySecret = invitation.secret();
    try (LobbyGuest guest = new LobbyGuest(invitation.addresses(), new Secret(lobbySecret))) {
      guest.enter(place.rank(), place.size(), value);
      while (!deadline.isOver()) {
        if (deadline.isTimeToWarn()) {
          guest.roll(false);
        }
        List<byte[]> values = poll(guest);
        if (values != null) {
          return values;
        }
      }
      guest.roll(true);
      for (long start = System.nanoTime(); System.nanoTime() - start < ROLL_NANOS; ) {
        List<byte[]> values = poll(guest);
        if (values != null) {
          return values;
        }
      }
      throw new IOException("it does not answer");
    }
  }

  private @Nullable List<byte[]> poll(LobbyGuest guest) throws IOException, InterruptedException {
    LobbyGuest.Answer answer = guest.poll(SLICE_MILLIS);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    } else if (answer == null) {
      return null;
    } else if (!answer.values().isEmpty()) {
      return answer.values();
    }
    String problem = Words.ranks(answer.absent()) + " did not join" + where();
    if (answer.last()) {
      throw deadline.timeout(problem, answer.absent());
    }
    deadline.warn(problem);
    return null;
  }

  private String where() {
    return "; this is " + place + ", and the ranks meet " + method;
  }

  private static UccException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new UccException("init: interrupted while waiting for the other ranks", cause);
  }
}
