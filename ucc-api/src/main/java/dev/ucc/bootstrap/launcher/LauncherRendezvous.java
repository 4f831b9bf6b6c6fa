package dev.ucc.bootstrap.launcher;

import dev.ucc.ConfigException;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Admission;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.bootstrap.StoreServer;
import dev.ucc.net.OpenFiles;
import dev.ucc.net.Rejection;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Brings together ranks whose launcher holds no store. Rank 0 starts one, and makes it known by a
 * {@link RendezvousMethod}. The others try until they are in. Use it on one thread.
 */
public final class LauncherRendezvous {
  private static final long MAX_PAUSE_MILLIS = 200;

  private final LauncherDetection place;
  private final RendezvousMethod method;
  private final JoinDeadline deadline;

  /** The rank's own card, behind the name of its network. */
  private final byte[] card;

  private LauncherRendezvous(
      LauncherDetection place, RendezvousMethod method, JoinDeadline deadline, byte[] card) {
    this.place = place;
    this.method = method;
    this.deadline = deadline;
    this.card = new WireWriter().put(ListenPolicy.networkId()).put(card).toBytes();
  }

  /** Returns the way to the job's store where that needs no meeting, and else null. */
  public static @Nullable Rendezvous unneeded(LauncherDetection place) {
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

  /** Waits for all ranks of a job whose meeting is not {@link #unneeded}. */
  public static Admission hold(
      LauncherDetection place, ListenPolicy policy, JoinDeadline deadline, byte[] card)
      throws InterruptedException {
    try {
      RendezvousMethod method =
          new RendezvousMethods(place, Objects.requireNonNull(place.launcher), policy)
              .choose(deadline);
      LauncherRendezvous meeting = new LauncherRendezvous(place, method, deadline, card);
      return place.rank() == 0 ? meeting.host() : meeting.attend();
    } catch (IOException e) {
      throw new UccException("init: " + place + ", cannot meet the others: " + e.getMessage(), e);
    }
  }

  private Admission host() throws IOException, InterruptedException {
    String secret = method.secret();
    StoreServer store = StoreServer.forOneContext(method.listen(), place.size(), secret);
    Admission admission = null;
    try {
      StoreAddress own = new StoreAddress(secret, store.addresses());
      method.announce(own);
      admission = join(own, store, TimeUnit.MINUTES.toNanos(1));
      return admission;
    } finally {
      method.withdraw();
      if (admission == null) {
        store.close();
      }
    }
  }

  private Admission attend() throws InterruptedException {
    for (long pause = 5; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
      try {
        return join(method.look(), null, 0);
      } catch (IOException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        notYet(e);
      }
      TimeUnit.MILLISECONDS.sleep(pause);
    }
  }

  private Admission join(StoreAddress invitation, @Nullable StoreServer held, long dialNanos)
      throws IOException, InterruptedException {
    Rendezvous rendezvous =
        Rendezvous.atRankZero(
            place.rank(), place.size(), invitation.addresses(), invitation.secret(), held);
    StoreClient client = StoreClient.connect(rendezvous, dialNanos, place.settings);
    Admission admission = Admission.await(rendezvous, client, card, deadline, where());
    Set<String> networks = new HashSet<>();
    List<byte[]> cards = new ArrayList<>();
    for (byte[] each : admission.cards()) {
      WireReader in = new WireReader(each);
      networks.add(in.getString());
      cards.add(in.getBytes());
    }
    return new Admission(
        rendezvous.withOneMachine(networks.size() == 1), client, admission.jobId(), cards);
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

  private String where() {
    return "; this is " + place + ", and the ranks meet " + method;
  }
}
