package dev.ucc.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.net.HandshakeMessage.Kind;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class HandshakeMessageTest {
  private final Credentials credentials = Credentials.of(Service.STORE, new Secret("secret"));

  @Example
  void theLayoutIsFixed() {
    assertEquals(
        "5543434e 0001 03 02 00000003 00000001 000000000000000a000000000000000b".replace(" ", "")
            + "00".repeat(32),
        HexFormat.of()
            .formatHex(
                new HandshakeMessage(
                        Service.LINK.code, Kind.CHALLENGE, 3, 1, new UUID(10, 11), new byte[32])
                    .encode()));
  }

  @Property(seed = "1", tries = 300, edgeCases = EdgeCasesMode.NONE)
  void aSignedMessageSurvivesTheWireAndFitsOneNonce(
      @ForAll Kind kind, @ForAll int dialer, @ForAll int listener, @ForAll long bits)
      throws ProtocolException {
    var theirs = new UUID(~bits, bits);
    byte[] bytes =
        credentials
            .sign(kind, dialer, listener, new UUID(bits, 1), theirs, Credentials.NO_SESSION)
            .encode();
    for (int count = 0; count <= bytes.length; count++) {
      HandshakeMessage.checkStart(Arrays.copyOf(bytes, count), count);
    }
    HandshakeMessage message = HandshakeMessage.decode(bytes);
    assertTrue(credentials.verify(message, kind, dialer, listener, theirs, Credentials.NO_SESSION));
    assertFalse(credentials.verify(message, kind, dialer, listener, theirs, new byte[32]));
    assertFalse(
        credentials.verify(
            message, kind, dialer, listener, new UUID(bits, bits), Credentials.NO_SESSION));
  }

  @Property(seed = "2")
  void everyBitMatters(@ForAll @IntRange(max = 511) int bit) {
    var nonce = new UUID(3, 4);
    byte[] bytes =
        credentials.sign(Kind.RESPONSE, 5, 2, nonce, nonce, Credentials.NO_SESSION).encode();
    bytes[bit / 8] ^= (byte) (1 << (bit % 8));
    try {
      HandshakeMessage forged = HandshakeMessage.decode(bytes);
      assertFalse(
          credentials.verify(
              forged,
              forged.kind(),
              forged.caller(),
              forged.listener(),
              nonce,
              Credentials.NO_SESSION));
    } catch (ProtocolException _) {
      assertTrue(bit < 64, "only the magic, version, service and kind can be malformed");
    }
  }

  @Property(seed = "3", tries = 500)
  void anyBytesAreRefusedOrReadExactly(
      @ForAll @Size(64) byte[] bytes, @ForAll @IntRange(max = 8) int validBytes) {
    System.arraycopy(HandshakeMessage.refusal(Service.STORE).encode(), 0, bytes, 0, validBytes);
    try {
      assertArrayEquals(bytes, HandshakeMessage.decode(bytes).encode());
    } catch (ProtocolException _) {
      assertTrue(validBytes < 8);
    }
  }

  @Property(seed = "4")
  void noOtherLengthIsRead(@ForAll @IntRange(max = 127) int length) {
    byte[] bytes =
        Arrays.copyOf(
            HandshakeMessage.refusal(Service.STORE).encode(), length < 64 ? length : length + 1);
    assertThrows(ProtocolException.class, () -> HandshakeMessage.decode(bytes));
  }
}
