package dev.ucc.net;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.spi.Encryption;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import javax.net.ssl.SSLException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A dialler and an acceptor that encrypt, over connections in memory. */
class TlsTest {
  private static final int ROUNDS = 20;

  private final Credentials credentials = Credentials.of(Service.STORE, new Secret("secret"));
  private final Queue<MemoryEndpoint> waiting = new ArrayDeque<>();
  private final List<MemoryEndpoint> admitted = new ArrayList<>();
  private final Acceptor<MemoryEndpoint> acceptor =
      new Acceptor<>(credentials, 0, List.of(new Port()), new Owner());

  private final class Port implements Acceptor.Port<MemoryEndpoint> {
    @Override
    public MemoryEndpoint accept() {
      return waiting.poll();
    }

    @Override
    public void setAccepting(boolean accepting) {}

    @Override
    public void close() {}
  }

  private final class Owner implements Acceptor.Owner<MemoryEndpoint> {
    @Override
    public boolean expects(int caller) {
      return true;
    }

    @Override
    public void admit(int caller, MemoryEndpoint endpoint) {
      admitted.add(endpoint);
    }
  }

  private Dialer<MemoryEndpoint> dialer(MemoryEndpoint own, String address, Encryption encryption) {
    var place = new InetSocketAddress(InetAddress.ofLiteral(address), 1);
    return new Dialer<>(List.of(place), _ -> own, credentials, encryption, 1, 0, 0);
  }

  private MemoryEndpoint connect(String address, Encryption encryption) throws IOException {
    MemoryEndpoint own = new MemoryEndpoint();
    waiting.add(own.connect());
    var dialer = dialer(own, address, encryption);
    for (int i = 0; dialer.advance(0) == null; i++) {
      assertTrue(i < ROUNDS, dialer::status);
      acceptor.advance(0);
    }
    return own;
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, AUTO, false",
    "::1, AUTO, false",
    "203.0.113.1, AUTO, true",
    "127.0.0.1, YES, true",
    "203.0.113.1, NO, false"
  })
  void theCallerDecides(String address, Encryption encryption, boolean encrypted)
      throws IOException {
    assertEquals(encrypted, connect(address, encryption).tls != null);
    assertEquals(encrypted, admitted.getFirst().tls != null);
  }

  @Property(tries = 30, seed = "21")
  void anyStreamArrivesWholeAndUnreadableInAnyPieces(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    MemoryEndpoint from = connect("127.0.0.1", Encryption.YES);
    MemoryEndpoint to = admitted.getLast();
    from.pieces = random;
    to.pieces = random;
    byte[] data = "gradient".repeat(1 + random.nextInt(60_000)).getBytes(US_ASCII);
    MemorySegment source = MemorySegment.ofArray(data);
    MemorySegment arrived = MemorySegment.ofArray(new byte[data.length]);
    for (int written = 0, read = 0; read < data.length; ) {
      int header = Math.min(random.nextInt(129), data.length - written);
      int body = Math.min(random.nextInt(1 << random.nextInt(19)), data.length - written - header);
      written += from.tls.write(source.asSlice(written, header), source, written + header, body);
      read += to.tls.read(arrived, read, Math.min(random.nextInt(50_000), data.length - read));
    }
    assertEquals(-1, source.mismatch(arrived));
    assertFalse(new String(from.sent.array(), ISO_8859_1).contains("gradient"));
    from.close();
    assertEquals(-1, to.tls.read(arrived, 0, 1));
  }

  @Property(tries = 100, seed = "21")
  void aFlippedBitNeverGivesOtherData(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    MemoryEndpoint from = connect("127.0.0.1", Encryption.YES);
    MemorySegment message = MemorySegment.ofArray(new byte[20]).fill((byte) 7);
    assertEquals(20, from.tls.write(message, message, 0, 0));
    int place = from.sent.position() + random.nextInt(from.sent.remaining());
    from.sent.array()[place] ^= (byte) (1 << random.nextInt(8));
    from.close();
    MemorySegment arrived = MemorySegment.ofArray(new byte[20]);
    try {
      int count = admitted.getLast().tls.read(arrived, 0, 20);
      assertTrue(count <= 0 || arrived.mismatch(message) < 0, "altered data was delivered");
    } catch (SSLException e) {
      assertEquals(0, arrived.get(JAVA_BYTE, 0));
    }
  }

  /** It passes the signed hello and challenge on, and then has a TLS session with each end. */
  @Test
  void aRelayInTheMiddleIsRefused() throws IOException {
    MemoryEndpoint caller = new MemoryEndpoint();
    MemoryEndpoint towardsCaller = caller.connect();
    MemoryEndpoint towardsListener = new MemoryEndpoint();
    waiting.add(towardsListener.connect());
    var dialer = dialer(caller, "127.0.0.1", Encryption.YES);
    assertNull(dialer.advance(0));
    passOn(towardsCaller, towardsListener);
    acceptor.advance(0);
    passOn(towardsListener, towardsCaller);
    Credentials stranger = Credentials.of(Service.STORE, new Secret("a guess"));
    TlsStream asListener = stranger.startTls(towardsCaller, false);
    TlsStream asCaller = stranger.startTls(towardsListener, true);
    for (int i = 0; List.of(asListener.establish(), asCaller.establish()).contains(false); i++) {
      assertTrue(i < ROUNDS);
      assertNull(dialer.advance(0));
      acceptor.advance(0);
    }
    passOn(asListener, asCaller);
    acceptor.advance(0);
    passOn(asCaller, asListener);
    String words = assertThrows(Rejection.class, () -> dialer.advance(0)).getMessage();
    assertTrue(words.contains("something may be relaying it"), words);
    assertEquals(List.of(), admitted);
  }

  private static void passOn(MemoryEndpoint from, MemoryEndpoint to) {
    ByteBuffer message = ByteBuffer.allocate(HandshakeMessage.BYTES);
    assertEquals(HandshakeMessage.BYTES, from.receive(message));
    assertEquals(HandshakeMessage.BYTES, to.send(message.flip()));
  }

  private static void passOn(TlsStream from, TlsStream to) throws IOException {
    MemorySegment message = MemorySegment.ofArray(new byte[HandshakeMessage.BYTES]);
    assertEquals(HandshakeMessage.BYTES, from.read(message, 0, HandshakeMessage.BYTES));
    assertEquals(HandshakeMessage.BYTES, to.write(message, message, 0, 0));
  }
}
