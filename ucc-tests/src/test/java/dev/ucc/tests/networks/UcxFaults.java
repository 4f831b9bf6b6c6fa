package dev.ucc.tests.networks;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.TeamAbortedException;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.testing.Subprocess;
import dev.ucc.tests.failure.Warnings;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.TestNetwork;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can go wrong while UCX holds a user's memory. {@link NetworksTest} runs it. */
class UcxFaults {
  private static final int BYTES = 96 << 20;
  private static final byte SENT = 1;
  private static final byte REUSED = 2;

  /**
   * Memory that outlives its arena, and is overwritten when that closes, as freed memory may be.
   */
  @SuppressWarnings("restricted")
  private static Buffer lend(MemorySegment memory, Arena arena) {
    return Buffer.of(memory.reinterpret(arena, _ -> memory.fill(REUSED)), DataType.INT8);
  }

  private static void awaitFirstByte(MemorySegment memory) {
    while (memory.get(JAVA_BYTE, 0) == 0) {
      Thread.onSpinWait();
      VarHandle.acquireFence();
    }
  }

  private static long count(MemorySegment memory, byte value) {
    return LongStream.range(0, BYTES).filter(at -> memory.get(JAVA_BYTE, at) == value).count();
  }

  /**
   * The arena closes once the first bytes have come, while the background threads move the rest.
   */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anArenaThatClosesInMidMessageIsLeftAlone(int closing) {
    MemorySegment source = Arena.ofAuto().allocate(BYTES).fill(SENT);
    MemorySegment destination = Arena.ofAuto().allocate(BYTES);
    Layout.TCP
        .builder()
        .runLocal(
            2,
            world -> {
              try (Team team = world.duplicate();
                  Arena lasting = Arena.ofShared()) {
                Request request;
                try (Arena brief = Arena.ofShared()) {
                  Arena arena = team.rank() == closing ? brief : lasting;
                  request =
                      team.rank() == 0
                          ? team.postSend(lend(source, arena), 1, 0)
                          : team.postReceive(lend(destination, arena), 0, 0);
                  awaitFirstByte(destination);
                }
                if (succeeds(request) && team.rank() == 1 && closing == 0) {
                  assertEquals(BYTES, count(destination, SENT), "freed memory was sent");
                }
                world.barrier(); // The link has survived.
                if (team.rank() == 1) {
                  assertEquals(closing == 1 ? BYTES : 0, count(destination, REUSED));
                }
              }
            });
  }

  /** The message may have been complete just before. */
  private static boolean succeeds(Request request) {
    try {
      request.await();
      return true;
    } catch (UccException e) {
      assertTrue(e.getMessage().contains("closed"), e.getMessage());
      return false;
    }
  }

  @Test
  void anAbortInMidMessageLeavesTheBufferAndTheLinkAlone() {
    MemorySegment source = Arena.ofAuto().allocate(BYTES).fill(SENT);
    MemorySegment destination = Arena.ofAuto().allocate(BYTES);
    Layout.TCP
        .builder()
        .runLocal(
            2,
            world -> {
              Team team = world.duplicate();
              Buffer buffer = Buffer.of(team.rank() == 0 ? source : destination, DataType.INT8);
              Request request =
                  team.rank() == 0 ? team.postSend(buffer, 1, 0) : team.postReceive(buffer, 0, 0);
              awaitFirstByte(destination);
              world.barrier();
              team.abort("the test says stop");
              assertTrue(request.toCompletableFuture().handle((_, _) -> true).join());
              if (team.rank() == 1) {
                destination.fill(REUSED);
              }
              world.broadcast(
                  Buffer.of(source, DataType.INT8).slice(team.rank() * 1_000_000L, 1_000_000), 0);
              world.barrier();
              assertEquals(BYTES, count(destination, REUSED));
            });
  }

  /** UCX's tcp has aborted the process when it called back a peer that had gone. */
  @Test
  void peersMayGoWhileUcxConnects() {
    for (int round = 0; round < 100; round++) {
      long pauseNanos = round * 50_000L;
      Layout.TCP
          .builder()
          .runLocal(
              4,
              world -> {
                Team team = world.duplicate();
                try {
                  for (int peer = 1; peer < 4; peer++) {
                    var _ = team.postSend(Buffer.of(new int[100_000]), (team.rank() + peer) % 4, 0);
                  }
                } catch (TeamAbortedException | PeerFailedException _) {
                  // Another rank was quicker. The test is that this process lives on.
                }
                LockSupport.parkNanos(pauseNanos * team.rank());
                team.abort("the test says stop");
              });
    }
  }

  /** One rank cannot load UCX, so the whole team does without it. */
  @Test
  void aFailedInitFallsBackToTcpWithOneWarning() {
    String library = TestNetwork.settings("tcp").get("UCC_TL_UCX_LIBRARY");
    try (Warnings warnings = new Warnings()) {
      Ucc.builder()
          .set("UCC_TLS", "ucx,tcp")
          .setByRank("UCC_TL_UCX_LIBRARY", rank -> rank == 2 ? "/no/libucp.so" : library)
          .runLocal(
              3,
              team -> {
                assertEquals(3, team.allreduce(1, ReduceOp.SUM));
                String served = team.context().statistics().callsByAlgorithm().toString();
                assertTrue(served.contains("/tcp/") && !served.contains("ucx"), served);
                int[] heard = new int[1];
                Buffer own = Buffer.of(new int[] {team.rank()});
                team.sendReceive(
                    own, (team.rank() + 1) % 3, 0, Buffer.of(heard), Team.ANY_SOURCE, 0);
                assertEquals((team.rank() + 2) % 3, heard[0]);
              });
      List<String> lines = warnings.containing("ucx");
      assertEquals(1, lines.size(), lines::toString);
      assertTrue(lines.getFirst().contains("cannot load /no/libucp.so"), lines::toString);
    }
  }

  /** The JVM turns a read through null into an exception in its handler of SIGSEGV. */
  @Test
  void theJvmKeepsItsSignalHandlers() throws Exception {
    Layout.TCP.builder().runLocal(2, Team::barrier);
    String jcmd = Path.of(Subprocess.JAVA).resolveSibling("jcmd").toString();
    List<String> handlers =
        Subprocess.output(List.of(jcmd, "" + ProcessHandle.current().pid(), "VM.info"))
            .lines()
            .filter(line -> line.matches(" *SIG(SEGV|BUS|FPE|ILL|HUP): .*"))
            .toList();
    assertEquals(5, handlers.size(), handlers::toString);
    assertFalse(handlers.toString().contains("libuc"), handlers::toString);
  }
}
