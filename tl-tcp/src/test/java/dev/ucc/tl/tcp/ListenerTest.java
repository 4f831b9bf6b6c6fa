package dev.ucc.tl.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.net.Acceptor;
import dev.ucc.net.Credentials;
import dev.ucc.net.HandshakeMessage;
import dev.ucc.net.HandshakeMessage.Kind;
import dev.ucc.net.Service;
import dev.ucc.spi.Link;
import dev.ucc.tl.tcp.fake.FakeJob;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who gets past rank 0's listener. Whoever is turned away, the real rank 1 still must. */
class ListenerTest extends Fixture {
  private static final UUID NONCE = new UUID(1, 2);
  private static final byte[] REFUSAL = HandshakeMessage.refusal(Service.LINK).encode();

  private final Credentials member = credentials(job.environment(1));
  private Link low;

  @BeforeEach
  void listen() throws IOException {
    low = rank(0).connect(1);
  }

  @Test
  void aHealthCheckAndAWebRequestGetNoAnswer() throws Exception {
    call(new byte[0]).close();
    assertEquals(0, answer(call("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII))).length);
    assertEquals(0, answer(call(new byte[4096])).length);
    assertRankOneGetsIn();
    assertSleepsThrough(rank(0));
  }

  @Test
  void aHelloMustFitTheSecretJobRanksAndVersion() throws Exception {
    byte[] newer = hello(member, 1, 0);
    newer[5]++;
    for (byte[] hello :
        List.of(
            hello(credentials(new FakeJob("job", "guess").environment(1)), 1, 0),
            hello(credentials(new FakeJob("other", "secret").environment(1)), 1, 0),
            hello(member, 2, 1),
            hello(member, 0, 0),
            hello(member, -1, 0),
            hello(member, 8, 0),
            newer)) {
      assertArrayEquals(REFUSAL, answer(call(hello)));
    }
    assertRankOneGetsIn();
  }

  @Test
  void aRecordedHandshakeIsOfNoUse() throws Exception {
    SocketChannel first = call(hello(member, 1, 0));
    UUID challenge = HandshakeMessage.decode(answer(first)).nonce();
    byte[] response = member.sign(Kind.RESPONSE, 1, 0, NONCE, challenge, new byte[0]).encode();

    SocketChannel replay = call(hello(member, 1, 0));
    assertEquals(Kind.CHALLENGE, HandshakeMessage.decode(answer(replay)).kind());
    assertEquals(0, answer(first).length, "a rank has one handshake at a time");
    replay.write(ByteBuffer.wrap(response));
    assertArrayEquals(REFUSAL, answer(replay));
    assertRankOneGetsIn();
  }

  @Test
  void aHandshakeMayArriveByteByByte() throws Exception {
    SocketChannel caller = call(new byte[0]);
    for (byte each : hello(member, 1, 0)) {
      caller.write(ByteBuffer.wrap(new byte[] {each}));
      rank(0).progress();
    }
    finishHandshake(caller);
  }

  @Test
  void aResetAfterTheHandshakeIsAnErrorEveryTime() throws Exception {
    SocketChannel caller = call(hello(member, 1, 0));
    finishHandshake(caller);
    caller.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    rank(0).sleep(FOREVER_NANOS);
    MemorySegment bytes = MemorySegment.ofArray(new byte[8]);
    for (int i = 0; i < 2; i++) {
      String message = assertThrows(IOException.class, () -> low.read(bytes, 0, 8)).getMessage();
      assertTrue(message.startsWith("the connection to rank 1 broke: connection reset"), message);
    }
    assertSleepsThrough(rank(0));
  }

  @Test
  void silenceHasADeadline() throws Exception {
    SocketChannel silent = call(new byte[0]);
    SocketChannel greeted = call(hello(member, 1, 0));
    answer(greeted);
    skip(Acceptor.HELLO_NANOS);
    assertEquals(0, answer(silent).length);
    assertEquals(0, greeted.read(ByteBuffer.allocate(1)));
    skip(Acceptor.RESPONSE_NANOS);
    assertEquals(0, answer(greeted).length);
    assertRankOneGetsIn();
  }

  @Test
  void aSilentCrowdIsBoundedAndKeepsNobodyOut() throws Exception {
    var crowd = new ArrayList<SocketChannel>();
    for (int i = 0; i < Acceptor.MAX_STRANGERS + 40; i++) {
      crowd.add(call(new byte[0]));
    }
    for (SocketChannel displaced : crowd.subList(0, 40)) {
      assertEquals(0, answer(displaced).length);
    }
    assertEquals(0, crowd.get(40).read(ByteBuffer.allocate(1)));
    Link high = rank(1).connect(0);
    until(
        () -> {
          call(new byte[0]);
          boolean lowIsOpen = low.open();
          return high.open() && lowIsOpen;
        });
    assertCarriesData(new Pair(low, high));
  }

  private void finishHandshake(SocketChannel caller) throws Exception {
    UUID challenge = HandshakeMessage.decode(answer(caller)).nonce();
    caller.write(
        ByteBuffer.wrap(member.sign(Kind.RESPONSE, 1, 0, NONCE, challenge, new byte[0]).encode()));
    assertEquals(Kind.WELCOME, HandshakeMessage.decode(answer(caller)).kind());
    until(low::open);
  }

  private void assertRankOneGetsIn() throws Exception {
    assertFalse(low.open());
    assertCarriesData(open(new Pair(low, rank(1).connect(0))));
  }

  private static byte[] hello(Credentials credentials, int dialer, int listener) {
    return credentials
        .sign(Kind.HELLO, dialer, listener, NONCE, Credentials.NO_NONCE, new byte[0])
        .encode();
  }

  private SocketChannel call(byte[] words) throws IOException {
    SocketChannel channel = closing(SocketChannel.open(addressOf(0)));
    channel.socket().setTcpNoDelay(true);
    channel.write(ByteBuffer.wrap(words));
    channel.configureBlocking(false);
    return channel;
  }

  /** Returns the listener's next message, or what it sent before it hung up. */
  private byte[] answer(SocketChannel channel) throws Exception {
    ByteBuffer buffer = ByteBuffer.allocate(HandshakeMessage.BYTES);
    try {
      until(() -> rank(0).progress() >= 0 && (channel.read(buffer) < 0 || !buffer.hasRemaining()));
    } catch (SocketException _) {
      // Hanging up on unread bytes is a reset.
    }
    return Arrays.copyOf(buffer.array(), buffer.position());
  }
}
