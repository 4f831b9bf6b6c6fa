package dev.ucc.tests.conformance;

import static dev.ucc.tests.conformance.BrokenCollectivesTest.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.Transport;
import dev.ucc.tests.conformance.QueueTransport.Fault;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The core, and the kit, on transports that move tagged messages themselves. */
class OwnMessagesTest {
  private final QueueTransport sound = new QueueTransport(Fault.NONE);

  private static Small kit(Fault fault) {
    return Small.of(new QueueTransport(fault));
  }

  private static Ucc.Builder job(Transport transport) {
    return Ucc.builder().transport(transport).set("UCC_TIMEOUT", "1m");
  }

  private static MemorySegment ramp(int count) {
    return Arena.ofAuto().allocateFrom(JAVA_INT, IntStream.range(0, count).toArray());
  }

  @Test
  void aShortTagBreaksRule27() {
    assertFails(
        "first wrong byte",
        kit(Fault.IGNORES_THE_HIGHEST_TAG_BIT)::rule27_messagesMatchByTagInOrder);
  }

  @Test
  void overtakingBreaksRule27() {
    assertFails(
        "the length received",
        kit(Fault.MATCHES_THE_NEWEST_SEND)::rule27_messagesMatchByTagInOrder);
  }

  @Test
  void aLateWriteBreaksRule28() {
    assertFails(
        "changed after closing", kit(Fault.WRITES_AFTER_CLOSING)::rule28_closedBufferIsLeftAlone);
  }

  @Test
  void waitingOnFreedMemoryBreaksRule29() {
    assertFails(
        "IllegalStateException", kit(Fault.IGNORES_A_CLOSED_ARENA)::rule29_wrappedArenaMayClose);
  }

  @ParameterizedTest
  @CsvSource({
    "true, true, 1000, false",
    "true, true, 100000, true",
    "true, true, 17000001, true",
    "true, false, 100000, false",
    "false, true, 100000, false"
  })
  void longNativeMessagesAreNotCopied(boolean from, boolean to, int count, boolean direct) {
    MemorySegment expected = ramp(count);
    job(sound)
        .runLocal(
            2,
            team -> {
              if (team.rank() == 0) {
                int[] array = expected.toArray(JAVA_INT);
                team.send(from ? Buffer.of(expected, DataType.INT32) : Buffer.of(array), 1, 0);
              } else {
                MemorySegment room =
                    to
                        ? Arena.ofAuto().allocate(JAVA_INT, count + 1L)
                        : MemorySegment.ofArray(new int[count + 1]);
                team.receive(Buffer.of(room, DataType.INT32), 0, 0);
                assertEquals(4L * count, expected.mismatch(room));
              }
            });
    assertEquals(direct ? 8L * count : 0, sound.wrappedBytes.get());
  }

  @Test
  void aTruncatedMessageFillsItsBufferAndTheTeamGoesOn() {
    job(sound)
        .runLocal(
            2,
            team -> {
              if (team.rank() == 0) {
                team.send(Buffer.of(ramp(200_000), DataType.INT32), 1, 0);
              } else {
                MemorySegment room = Arena.ofAuto().allocate(JAVA_INT, 100_001);
                Buffer half = Buffer.of(room, DataType.INT32).slice(0, 100_000);
                assertThrows(MessageTruncatedException.class, () -> team.receive(half, 0, 0));
                assertEquals(400_000, room.mismatch(ramp(100_001)));
              }
              team.barrier();
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100_000})
  void deviceMessagesAreNotStagedAndWaitForTheDevice(int count) {
    sound.deviceIsIdle = false;
    job(sound)
        .runLocal(
            2,
            team -> {
              MemorySegment memory =
                  team.rank() == 0 ? ramp(count) : Arena.ofAuto().allocate(JAVA_INT, count);
              Buffer buffer =
                  Buffer.ofDevice(MemoryType.CUDA, memory.address(), DataType.INT32, count, memory);
              team.barrier();
              Request request =
                  team.rank() == 0 ? team.postSend(buffer, 1, 0) : team.postReceive(buffer, 0, 0);
              assertFalse(request.await(Duration.ofMillis(50)));
              team.barrier();
              sound.deviceIsIdle = true;
              request.await();
              assertEquals(-1, memory.mismatch(ramp(count)));
            });
    assertEquals(8L * count, sound.wrappedBytes.get());
  }

  @Test
  void anErrorOnUsersMemoryFailsBothRanks() {
    job(new QueueTransport(Fault.THROWS_ON_USERS_MEMORY))
        .runLocal(
            2,
            team -> {
              Buffer buffer = Buffer.of(ramp(1 << 20), DataType.INT32);
              assertFails("thrown by the test", () -> team.broadcast(buffer, 0));
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "BETWEEN_HOSTS; all; auto; 2; queue",
        "BETWEEN_HOSTS; all; auto; 1; shm",
        "BETWEEN_HOSTS; ^shm; auto; 1; tcp",
        "BETWEEN_HOSTS; queue,tcp; auto; 1; queue",
        "BETWEEN_HOSTS; all; yes; 2; tcp",
        "NOWHERE; all; auto; 2; tcp",
        "NOWHERE; queue,tcp; auto; 2; queue",
        "NOWHERE; queue,tcp; yes; 2; tcp",
        "NOWHERE; queue,tcp; yes; 1; queue"
      })
  void theSettingsDecideWhereItIsUsed(
      DefaultUse use, String transports, String encrypt, int hosts, String expected) {
    QueueTransport transport = new QueueTransport(Fault.NONE, use);
    job(transport)
        .set("UCC_TLS", transports)
        .set("UCC_ENCRYPT", encrypt)
        .setByRank("UCC_HOST_ID", rank -> "host" + rank % hosts)
        .runLocal(
            2,
            team -> {
              team.barrier();
              String served = team.context().statistics().callsByAlgorithm().keySet().toString();
              assertTrue(served.contains("/" + expected + "/"), served);
              Buffer room = Buffer.of(ramp(100_000), DataType.INT32);
              Buffer message = Buffer.of(ramp(100_000), DataType.INT32);
              team.sendReceive(message, 1 - team.rank(), 0, room, 1 - team.rank(), 0);
            });
    assertEquals(expected.equals("queue"), transport.wrappedBytes.get() > 0);
  }

  @Test
  void withEncryptionRequiredAndNoWayToCrossHostsTheErrorSaysWhy() {
    assertFails(
        "UCC_ENCRYPT=yes keeps it from crossing hosts",
        () ->
            job(sound)
                .set("UCC_TLS", "queue")
                .set("UCC_ENCRYPT", "yes")
                .setByRank("UCC_HOST_ID", rank -> "host" + rank)
                .runLocal(2, Team::barrier));
  }
}
