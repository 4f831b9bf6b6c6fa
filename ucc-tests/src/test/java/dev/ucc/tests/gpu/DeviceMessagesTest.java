package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.ramp;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Pending;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnGpus
class DeviceMessagesTest {
  private static final List<Integer> COUNTS = List.of(0, 1, 1000, 20_000, 262_144, 700_001);

  private static Buffer place(Gpu gpu, String where, int[] values) {
    return where.equals("device") ? gpu.of(values) : Buffer.of(values);
  }

  @ParameterizedTest
  @CsvSource({
    "shm, 2, device, device", "shm, 2, device, host", "shm, 2, host, device",
    "tcp, 2, device, device", "tcp, 2, device, host", "tcp, 2, host, device",
    "tcp, 1, device, device", "tcp, 1, device, host", "tcp, 1, host, device"
  })
  void messagesCrossBetweenMemories(String links, int ranks, String from, String to) {
    run(
        job().set("UCC_TLS", links),
        ranks,
        (team, gpu) -> {
          int peer = ranks - 1 - team.rank();
          for (boolean receiveFirst : List.of(true, false)) {
            for (int count : COUNTS) {
              Buffer source = place(gpu, from, ramp(count, team.rank() + 1));
              Buffer room = place(gpu, to, new int[count + 3]);
              Pending<Status> early = receiveFirst ? team.postReceive(room, peer, 5) : null;
              team.barrier();
              Request send = team.postSend(source, peer, 5);
              if (!receiveFirst) {
                team.probe(peer, 5);
              }
              Status status = receiveFirst ? early.get() : team.receive(room, Team.ANY_SOURCE, 5);
              send.await();
              assertEquals(count, status.count());
              assertArrayEquals(Arrays.copyOf(ramp(count, peer + 1), count + 3), gpu.ints(room));
            }
          }
        });
  }

  @Test
  void hostMessageDoesNotOvertakeOneThatWaitsForTheDefaultStream() {
    run(
        job(),
        2,
        (team, gpu) -> {
          if (team.rank() == 0) {
            Buffer late = gpu.of(0);
            Buffer fresh = gpu.of(1);
            List<Request> sends = new ArrayList<>();
            try (Gate _ = gpu.hold(new CUstream())) {
              gpu.copy(late, fresh, new CUstream());
              sends.add(team.postSend(late, 1, 0));
              sends.add(team.postSend(Buffer.of(new int[] {2}), 1, 0));
              assertFalse(sends.getFirst().await(Duration.ofMillis(50)));
            }
            Request.awaitAll(sends);
          } else {
            for (int expected = 1; expected <= 2; expected++) {
              int[] message = new int[1];
              team.receive(Buffer.of(message), 0, 0);
              assertEquals(expected, message[0]);
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"shm", "tcp"})
  void receivesBehindAHeldStreamBlockNoLink(String links) {
    run(
        job().set("UCC_TLS", links),
        2,
        (team, gpu) -> {
          List<Buffer> buffers = new ArrayList<>();
          for (int count : COUNTS) {
            buffers.add(gpu.of(ramp(count, team.rank() == 0 ? count : 0)));
          }
          List<Request> requests = new ArrayList<>();
          try (Gate _ = team.rank() == 1 ? gpu.hold(new CUstream()) : null) {
            for (Buffer buffer : buffers) {
              requests.add(
                  team.rank() == 0 ? team.postSend(buffer, 1, 0) : team.postReceive(buffer, 0, 0));
            }
            for (int i = 0; i < 20; i++) {
              team.allreduce(Buffer.of(new int[50_000]), ReduceOp.SUM);
            }
            if (team.rank() == 1) {
              assertArrayEquals(new int[1000], gpu.ints(buffers.get(COUNTS.indexOf(1000))));
            }
          }
          Request.awaitAll(requests);
          for (Buffer buffer : buffers) {
            assertArrayEquals(ramp((int) buffer.count(), (int) buffer.count()), gpu.ints(buffer));
          }
        });
  }

  @Test
  void longMessageIsTruncatedWithinTheBuffer() {
    run(
        job(),
        2,
        (team, gpu) -> {
          for (int count : List.of(10, 600_000)) {
            if (team.rank() == 0) {
              team.send(gpu.of(ramp(count, 1)), 1, 0);
            } else {
              Buffer room = gpu.of(new int[count]);
              assertThrows(
                  MessageTruncatedException.class,
                  () -> team.receive(room.slice(0, count / 2), 0, 0));
              assertArrayEquals(Arrays.copyOf(ramp(count / 2, 1), count), gpu.ints(room));
            }
          }
        });
  }

  @Test
  void cancelledAndAbortedMessagesLetGoOfTheDevice() {
    Phaser posted = new Phaser(2);
    run(
        job(),
        2,
        (team, gpu) -> {
          Request cancelled = team.postReceive(gpu.of(0), 0, 1);
          assertTrue(cancelled.cancel());
          assertThrows(CancellationException.class, cancelled::await);
          Request receive = team.postReceive(gpu.of(0), 0, 2);
          Request send = team.postSend(gpu.of(ramp(600_000, 1)), 1 - team.rank(), 3);
          posted.arriveAndAwaitAdvance();
          team.abort("enough");
          assertThrows(UccException.class, receive::await);
          assertThrows(UccException.class, send::await);
        });
  }
}
