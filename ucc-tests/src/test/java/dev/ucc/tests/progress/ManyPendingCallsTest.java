package dev.ucc.tests.progress;

import static dev.ucc.tests.progress.Waits.reach;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.testing.Subprocess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Very many calls are pending at once, and all complete. The limits are far beyond what linear work
 * takes, and far below what work takes that walks the pending calls again and again.
 */
class ManyPendingCallsTest {
  /** What rank 0 posts. Rank 1 answers only when all are posted, and messages in reverse order. */
  enum Kind {
    SENDS,
    SYNCHRONOUS_SENDS,
    RECEIVES,
    WILDCARD_RECEIVES,
    CANCELLED_RECEIVES,
    COLLECTIVES
  }

  /** How rank 0 waits. */
  enum Wait {
    AWAIT_ALL,
    FUTURES
  }

  /** Call {@code i} has the tag {@code i}, and moves element {@code i}, whose value is i + 1. */
  static final class Program {
    private final Kind kind;
    private final Wait wait;
    private final int count;
    private final CountDownLatch posted = new CountDownLatch(1);

    private Program(Kind kind, Wait wait, int count) {
      this.kind = kind;
      this.wait = wait;
      this.count = count;
    }

    public static void main(String[] args) {
      Program program =
          new Program(Kind.valueOf(args[1]), Wait.valueOf(args[2]), Integer.parseInt(args[3]));
      Waits.job(args[0]).runLocal(2, program::run);
    }

    private void run(Team world) {
      boolean receivesFirst = kind != Kind.SENDS && kind != Kind.SYNCHRONOUS_SENDS;
      int[] values = new int[count];
      for (int i = 0; world.rank() == (receivesFirst ? 1 : 0) && i < count; i++) {
        values[i] = i + 1;
      }
      Buffer all = Buffer.of(values);
      Buffer none = Buffer.of(new byte[0]);
      world.sendReceive(none, 1 - world.rank(), 0, none, 1 - world.rank(), 0);
      if (world.rank() == 0) {
        postAndWait(world, i -> all.slice(i, 1));
      } else {
        reach(posted);
        answer(world, i -> all.slice(i, 1));
      }
      for (int i = 0; i < count; i++) {
        assertEquals(world.rank() == 0 && isCancelled(i) ? 0 : i + 1, values[i]);
      }
      world.barrier();
    }

    /** The few receives that stay show that cancelling takes the right ones. */
    private boolean isCancelled(int i) {
      return kind == Kind.CANCELLED_RECEIVES && i % 100 != 0;
    }

    private void postAndWait(Team world, IntFunction<Buffer> element) {
      List<Request> requests = new ArrayList<>();
      List<CompletableFuture<Boolean>> futures = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        requests.add(post(world, element.apply(i), i));
        if (wait == Wait.FUTURES) {
          futures.add(requests.getLast().toCompletableFuture().handle((_, e) -> e == null));
        }
      }
      System.out.println("all are posted");
      List<Request> kept = new ArrayList<>();
      for (int n = 0; n < count; n++) {
        int i = (n + count / 2) % count; // From the middle, which neither end of a queue is near.
        if (isCancelled(i)) {
          assertTrue(requests.get(i).cancel());
        } else {
          kept.add(requests.get(i));
        }
      }
      posted.countDown();
      for (int i = 0; i < futures.size(); i++) {
        assertEquals(!isCancelled(i), futures.get(i).join());
      }
      Request.awaitAll(kept);
    }

    private Request post(Team world, Buffer buffer, int tag) {
      return switch (kind) {
        case SENDS -> world.postSend(buffer, 1, tag);
        case SYNCHRONOUS_SENDS -> world.postSendSynchronous(buffer, 1, tag);
        case RECEIVES, CANCELLED_RECEIVES -> world.postReceive(buffer, 1, tag);
        case WILDCARD_RECEIVES -> world.postReceive(buffer, Team.ANY_SOURCE, tag);
        case COLLECTIVES -> world.post(Collective.allreduce(buffer, ReduceOp.SUM));
      };
    }

    private void answer(Team world, IntFunction<Buffer> element) {
      List<Request> requests = new ArrayList<>();
      for (int n = 0; n < count; n++) {
        int tag = count - 1 - n;
        switch (kind) {
          case SENDS, SYNCHRONOUS_SENDS -> {
            // Posted, since a round trip for each would take minutes on busy cores.
            requests.add(world.postReceive(element.apply(tag), 0, tag));
          }
          case RECEIVES, WILDCARD_RECEIVES, CANCELLED_RECEIVES -> {
            if (!isCancelled(tag)) {
              requests.add(world.postSend(element.apply(tag), 0, tag));
            }
          }
          case COLLECTIVES -> requests.add(post(world, element.apply(n), n));
        }
        if (requests.size() == 1000) {
          Request.awaitAll(requests);
          requests.clear();
        }
      }
      Request.awaitAll(requests);
    }
  }

  private static void run(Duration limit, String transport, Kind kind, Wait wait, int count)
      throws Exception {
    List<String> command =
        Subprocess.java(
            List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-Xmx" + (256 + count / 1000) + "m",
                "-XX:+UseParallelGC"), // 1 KiB for each call.
            Program.class,
            transport,
            kind.name(),
            wait.name(),
            Integer.toString(count));
    Subprocess.output(Subprocess.builder(command), limit);
  }

  @ParameterizedTest
  @CsvSource({"shm, SENDS, AWAIT_ALL, 800000", "tcp, RECEIVES, FUTURES, 200000"})
  void hundredsOfThousandsComplete(String transport, Kind kind, Wait wait, int count)
      throws Exception {
    run(Duration.ofSeconds(40), transport, kind, wait, count);
  }

  @Tag("long")
  @Timeout(200)
  @ParameterizedTest
  @CsvSource({
    "shm, SENDS, AWAIT_ALL, 4000000",
    "tcp, SENDS, FUTURES, 1000000",
    "shm, SYNCHRONOUS_SENDS, FUTURES, 1000000",
    "tcp, SYNCHRONOUS_SENDS, AWAIT_ALL, 1000000",
    "shm, RECEIVES, AWAIT_ALL, 4000000",
    "shm, WILDCARD_RECEIVES, FUTURES, 1000000",
    "shm, CANCELLED_RECEIVES, AWAIT_ALL, 4000000",
    "tcp, CANCELLED_RECEIVES, FUTURES, 1000000",
    "shm, COLLECTIVES, AWAIT_ALL, 2000000",
    "shm, COLLECTIVES, FUTURES, 1000000",
    "tcp, COLLECTIVES, AWAIT_ALL, 400000"
  })
  void millionsComplete(String transport, Kind kind, Wait wait, int count) throws Exception {
    run(Duration.ofMinutes(3), transport, kind, wait, count);
  }
}
