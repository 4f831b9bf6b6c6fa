package dev.ucc.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.Context;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.launch.Processes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A message comes while the receiver's heap is full, and the program then frees memory. That
 * message must arrive before the next, or the team must fail; and no future may hang.
 */
class FullHeapTest extends Processes {
  /** What the receiver does while its heap is full. */
  enum Receiver {
    POLLS_A_POSTED_RECEIVE,
    LEAVES_A_POSTED_RECEIVE,
    PROBES,
    MAKES_NO_CALL
  }

  /** Rank 0 sends and rank 1 receives. Each prints "ok", or what went wrong. */
  public static final class Program {
    private static final int COUNT = 15_000;
    private static final int TAG = 1;

    /** The background thread looks at its links several times within this. */
    private static final long FULL_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    // The ranks signal through the bytes of a mapped file, which needs no heap.
    private static final int STARTED = 0;
    private static final int FULL = 1;
    private static final int SENT = 2;
    private static final int FREED = 3;
    private static final int ENDED = 4; // One byte for each rank.

    private static ByteBuffer signals;
    private static Object[] ballast;
    private static byte[] spare;

    public static void main(String[] args) throws IOException {
      try (FileChannel file =
          FileChannel.open(
              Path.of("signals"),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE)) {
        signals = file.map(FileChannel.MapMode.READ_WRITE, 0, ENDED + 2);
      }
      try (Context context = Ucc.init()) {
        Team world = context.world();
        int peer = 1 - world.rank();
        world.sendReceive(Buffer.of(new int[1]), peer, 0, Buffer.of(new int[1]), peer, 0);
        world.barrier();
        signal(STARTED);
        awaitSignal(STARTED);
        System.out.println(outcome(world, Receiver.valueOf(args[0]), Integer.parseInt(args[1])));
        signal(ENDED + world.rank());
        awaitSignal(ENDED + peer);
      }
    }

    private static String outcome(Team world, Receiver receiver, int spareBytes) {
      try {
        if (world.rank() == 0) {
          send(world);
        } else {
          receive(world, receiver, spareBytes);
        }
        await(world.post(Collective.barrier()));
        return "ok";
      } catch (CollectiveTimeoutException e) {
        return e.toString();
      } catch (UccException _) {
        return hasFailed(world) ? "ok" : "a call failed, but the team did not";
      } catch (RuntimeException e) {
        return "rank " + world.rank() + ": " + e;
      }
    }

    private static boolean hasFailed(Team world) {
      try {
        world.post(Collective.barrier()).test();
        return false;
      } catch (UccException _) {
        return true;
      }
    }

    private static void send(Team world) {
      awaitSignal(FULL);
      Request first;
      try {
        first = world.postSend(Buffer.of(message(1)), 1, TAG);
        first.test();
      } finally {
        signal(SENT);
      }
      awaitSignal(FREED);
      await(world.postSend(Buffer.of(message(2)), 1, TAG));
      await(first);
    }

    private static void receive(Team world, Receiver receiver, int spareBytes) {
      int[] room = new int[COUNT];
      Request first =
          receiver == Receiver.POLLS_A_POSTED_RECEIVE
                  || receiver == Receiver.LEAVES_A_POSTED_RECEIVE
              ? world.postReceive(Buffer.of(room), 0, TAG)
              : null;
      Runnable poll =
          switch (receiver) {
            case POLLS_A_POSTED_RECEIVE -> first::test;
            case PROBES -> () -> world.tryProbe(0, TAG);
            case LEAVES_A_POSTED_RECEIVE, MAKES_NO_CALL -> () -> LockSupport.parkNanos(1_000_000);
          };
      repeat(poll, 1_000_000); // Loads the classes while there is room for them.
      try {
        fillHeap(spareBytes);
        signal(FULL);
        while (signals.get(SENT) == 0) {
          repeat(poll, 1_000_000);
        }
        repeat(poll, FULL_NANOS);
      } finally {
        ballast = null;
        signal(FREED);
      }
      await(first == null ? world.postReceive(Buffer.of(room), 0, TAG) : first);
      expect(1, room);
      await(world.postReceive(Buffer.of(room), 0, TAG));
      expect(2, room);
    }

    private static void repeat(Runnable poll, long nanos) {
      long start = System.nanoTime();
      do {
        try {
          poll.run();
        } catch (OutOfMemoryError _) {
          // The program goes on, and asks again once it has freed memory.
        }
      } while (System.nanoTime() - start < nanos);
    }

    private static void fillHeap(int spareBytes) {
      spare = new byte[spareBytes];
      for (int length = 1 << 16; length > 0; length /= 16) {
        try {
          while (spare != null) {
            Object[] more = new Object[length];
            more[0] = ballast;
            ballast = more;
          }
        } catch (OutOfMemoryError _) {
          // Smaller arrays fill what is left.
        }
      }
      spare = null;
    }

    private static int[] message(int number) {
      int[] values = new int[COUNT];
      Arrays.setAll(values, i -> number + 10 * i);
      return values;
    }

    private static void expect(int number, int[] received) {
      if (!Arrays.equals(message(number), received)) {
        throw new IllegalStateException(
            "message " + number + " is wrong, and starts as message " + received[0]);
      }
    }

    private static void await(Request request) {
      boolean ended =
          request
              .toCompletableFuture()
              .handle((_, _) -> true)
              .completeOnTimeout(false, 8, TimeUnit.SECONDS)
              .join();
      if (!ended) {
        throw new IllegalStateException("a future hangs");
      }
      request.await();
    }

    private static void signal(int index) {
      signals.put(index, (byte) 1);
    }

    private static void awaitSignal(int index) {
      while (signals.get(index) == 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  static List<Arguments> everyCase() {
    List<Arguments> cases = new ArrayList<>();
    for (String transport : List.of("shm", "tcp")) {
      for (Receiver receiver : Receiver.values()) {
        cases.add(Arguments.of(transport, receiver, 0));
        cases.add(Arguments.of(transport, receiver, 20_000));
      }
    }
    return cases;
  }

  @ParameterizedTest
  @CsvSource({"shm, PROBES, 20000", "tcp, MAKES_NO_CALL, 0"})
  void theMessageArrivesOrTheTeamFails(String transport, Receiver receiver, int spareBytes)
      throws Exception {
    check(transport, receiver, spareBytes);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("everyCase")
  void theMessageArrivesOrTheTeamFailsWhateverTheReceiverDoes(
      String transport, Receiver receiver, int spareBytes) throws Exception {
    check(transport, receiver, spareBytes);
  }

  private void check(String transport, Receiver receiver, int spareBytes) throws Exception {
    List<String> command =
        uccrun(
            2,
            "--timeout=40",
            "-x",
            "UCC_TLS=" + transport,
            "-J-Xmx24m",
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC", // It can hand out the last bytes, where G1 needs a whole region.
            Program.class.getName(),
            receiver.name(),
            Integer.toString(spareBytes));
    Outcome outcome = run(command);
    assertEquals(List.of("ok", "ok"), outcome.out(), outcome.err());
    assertEquals(0, outcome.status(), outcome.err());
  }
}
