package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Message.Gather;
import dev.ucc.net.WireWriter;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** Seeded properties of the decoder, over every kind of message. */
class MessageCodecTest {
  @Property(seed = "1", tries = 500)
  void messageSurvivesTheWire(@ForAll("messages") Message message) {
    assertEquals(describe(message), describe(MessageCodec.decode(MessageCodec.encode(message))));
  }

  @Property(seed = "2", tries = 200)
  void frameOfAnyOtherLengthIsRefused(@ForAll("messages") Message message) {
    byte[] frame = MessageCodec.encode(message);
    for (int length = 0; length <= frame.length + 4; length++) {
      byte[] resized = Arrays.copyOf(frame, length);
      if (length != frame.length) {
        assertThrows(IllegalArgumentException.class, () -> MessageCodec.decode(resized));
      }
    }
  }

  /** A length that was believed would give an {@link OutOfMemoryError} or another exception. */
  @Property(seed = "3", tries = 300)
  void damagedFrameIsReadOrRefused(@ForAll("messages") Message message, @ForAll int damage) {
    byte[] frame = MessageCodec.encode(message);
    for (int at = 0; at + Integer.BYTES <= frame.length; at++) {
      for (int value : new int[] {damage, -1, Integer.MAX_VALUE, 1 << 30}) {
        byte[] damaged = frame.clone();
        ByteBuffer.wrap(damaged).putInt(at, value);
        readOrRefuse(damaged);
      }
    }
  }

  @Property(seed = "4", tries = 2000)
  void noiseIsReadOrRefused(@ForAll("noise") byte[] frame) {
    readOrRefuse(frame);
  }

  @Test
  void decoderHoldsKeysAndValuesToTheirLimits() {
    for (WireWriter put :
        List.of(
            new WireWriter()
                .put(3)
                .put("k".repeat(MessageCodec.MAX_KEY_CHARS + 1))
                .put(new byte[0]),
            new WireWriter().put(3).put("k").put(new byte[MessageCodec.MAX_VALUE_BYTES + 1]))) {
      String message =
          assertThrows(IllegalArgumentException.class, () -> MessageCodec.decode(put.toBytes()))
              .getMessage();
      assertTrue(message.contains("over the store's limit"), message);
    }
  }

  @Provide
  Arbitrary<Message> messages() {
    return Arbitraries.of(Message.class.getPermittedSubclasses())
        .flatMap(type -> Arbitraries.longs().map(seed -> create(type, new SplittableRandom(seed))));
  }

  /** Small numbers, so that many pass as tags and lengths. */
  @Provide
  Arbitrary<byte[]> noise() {
    return Arbitraries.integers()
        .between(-1, 19)
        .list()
        .ofMaxSize(8)
        .map(
            numbers -> {
              WireWriter out = new WireWriter();
              numbers.forEach(number -> out.put(number.intValue()));
              return out.toBytes();
            });
  }

  private static void readOrRefuse(byte[] frame) {
    Message message;
    try {
      message = MessageCodec.decode(frame);
    } catch (IllegalArgumentException e) {
      assertFalse(e.getMessage().isBlank());
      return;
    }
    assertEquals(describe(message), describe(MessageCodec.decode(MessageCodec.encode(message))));
  }

  private static Message create(Class<?> type, SplittableRandom random) {
    if (type.equals(Gather.class)) {
      int size = random.nextInt(1, 100);
      return new Gather(
          random.nextInt(), random.nextLong(), "key", size, random.nextInt(size), bytes("value"));
    }
    Object[] values =
        Stream.of(type.getRecordComponents())
            .map(component -> value(component.getGenericType().getTypeName(), random))
            .toArray();
    try {
      return (Message) type.getConstructors()[0].newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Object value(String type, SplittableRandom random) {
    int length = random.nextInt(4);
    return switch (type) {
      case "int" -> random.nextInt();
      case "long" -> random.nextLong();
      case "boolean" -> random.nextBoolean();
      case "dev.ucc.bootstrap.Message$Stage" ->
          List.of(Message.Stage.values()).get(random.nextInt(Message.Stage.values().length));
      case "byte[]" -> bytes(Long.toHexString(random.nextLong()).repeat(length));
      case "java.lang.String" -> "é漢/".repeat(length);
      case "java.util.List<java.lang.Integer>" -> random.ints(length).boxed().toList();
      case "java.util.List<byte[]>" ->
          Stream.generate(() -> value("byte[]", random)).limit(length).toList();
      default -> throw new AssertionError(type);
    };
  }

  /** Returns something that compares arrays by content. */
  private static Object describe(Object value) {
    return switch (value) {
      case byte[] array -> HexFormat.of().formatHex(array);
      case List<?> list -> list.stream().map(MessageCodecTest::describe).toList();
      case Message message -> {
        List<Object> parts = new ArrayList<>(List.of(message.getClass()));
        for (RecordComponent component : message.getClass().getRecordComponents()) {
          try {
            parts.add(describe(component.getAccessor().invoke(message)));
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
          }
        }
        yield parts;
      }
      default -> value;
    };
  }
}
