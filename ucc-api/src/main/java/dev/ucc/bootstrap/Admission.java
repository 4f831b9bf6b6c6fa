package dev.ucc.bootstrap;

import dev.ucc.ConfigException;
import dev.ucc.PeerFailedException;
import dev.ucc.UccException;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Words;
import dev.ucc.net.OpenFiles;
import dev.ucc.net.Rejection;
import dev.ucc.spi.Settings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A rank's place in a job to which all ranks have come.
 *
 * @param cards what each rank has told the others, in rank order
 */
public record Admission(
    Rendezvous rendezvous, StoreClient client, String jobId, List<byte[]> cards) {
  private static final long ROLL_NANOS = TimeUnit.SECONDS.toNanos(2);

  /**
   * Joins a store whose address is certain. If that fails, it stops a store that this rank holds.
   */
  public static Admission to(
      Rendezvous rendezvous, byte[] card, JoinDeadline deadline, Settings settings)
      throws InterruptedException {
    Admission admission = null;
    try {
      admission = await(rendezvous, connect(rendezvous, deadline, settings), card, deadline, "");
      return admission;
    } catch (IOException e) {
      throw new PeerFailedException("init: " + e.getMessage(), rendezvous.holder());
    } finally {
      if (admission == null) {
        rendezvous.release(() -> true);
      }
    }
  }

  private static StoreClient connect(
      Rendezvous rendezvous, JoinDeadline deadline, Settings settings) throws InterruptedException {
    // A rank announces its store only once that listens, so no answer means a cut or a death.
    long limitNanos =
        rendezvous.holder() < 0
            ? Long.MAX_VALUE
            : TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.HOST_TIMEOUT));
    long startNanos = System.nanoTime();
    while (true) {
      try {
        long leftNanos = limitNanos - (System.nanoTime() - startNanos);
        return StoreClient.connect(
            rendezvous, Math.min(leftNanos, deadline.nanosToNext()), settings);
      } catch (IOException e) {
        String problem = "cannot reach the job's store; " + e.getMessage();
        if (e instanceof Rejection || OpenFiles.areExhausted(e)) {
          throw new UccException("init: " + problem, e);
        } else if (deadline.isOver() || !deadline.isTimeToWarn()) {
          throw rendezvous.holder() < 0
              ? new UccException("init: " + problem, e)
              : new PeerFailedException("init: " + problem, rendezvous.holder());
        }
        deadline.warn(problem);
      }
    }
  }

  /**
   * Joins over a connection, which it closes if that fails, and waits for the other ranks.
   *
   * @param where what to add to a message about absent ranks
   * @throws IOException if the store is lost before all have come
   */
  public static Admission await(
      Rendezvous rendezvous, StoreClient client, byte[] card, JoinDeadline deadline, String where)
      throws IOException, InterruptedException {
    Message answer = null;
    try {
      client.send(new Message.Join(rendezvous.rank(), rendezvous.size(), card));
      answer = awaitAnswer(client, deadline, where);
    } finally {
      if (!(answer instanceof Message.Joined)) {
        client.close();
      }
    }
    if (answer instanceof Message.Joined joined) {
      return new Admission(rendezvous, client, joined.jobId(), joined.cards());
    }
    if (answer instanceof Message.Refused refused) {
      throw new ConfigException("init: " + refused.reason());
    } else if (answer instanceof Message.Died died && died.rank() < 0) {
      throw new IOException("the job's store was lost: " + died.how());
    } else if (answer instanceof Message.Died died) {
      throw new PeerFailedException(
          "init: rank " + died.rank() + " " + died.how() + "; see that rank's output", died.rank());
    }
    throw deadline.timeout(
        missing(answer) + where,
        answer instanceof Message.Absent absent ? absent.ranks() : List.of());
  }

  private static @Nullable Message awaitAnswer(
      StoreClient client, JoinDeadline deadline, String where) throws InterruptedException {
    while (!deadline.isOver()) {
      Message answer = client.poll(deadline.nanosToNext());
      if (answer == null && deadline.isTimeToWarn()) {
        answer = roll(client);
        if (!isFinal(answer)) {
          deadline.warn(missing(answer) + where);
        }
      }
      if (isFinal(answer)) {
        return answer;
      }
    }
    return roll(client);
  }

  private static boolean isFinal(@Nullable Message answer) {
    return answer instanceof Message.Absent absent ? absent.last() : answer != null;
  }

  /** Asks who is absent. */
  private static @Nullable Message roll(StoreClient client) throws InterruptedException {
    client.send(new Message.Roll());
    return client.poll(ROLL_NANOS);
  }

  private static String missing(@Nullable Message answer) {
    return answer instanceof Message.Absent absent
        ? Words.ranks(absent.ranks()) + " did not join"
        : "the job's store does not answer";
  }
}
