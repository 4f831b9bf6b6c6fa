package dev.ucc;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Turns objects into bytes and back, for an {@link ObjectTeam}.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
  /** Returns the bytes of an object. */
  byte[] encode(T value);

  /** Returns the object that {@link #encode} was given, on this or another rank. */
  T decode(byte[] bytes);

  /** Returns the codec of text, as UTF-8. */
  static Codec<String> strings() {
    return new Codec<>() {
      @Override
      public byte[] encode(String value) {
        return value.getBytes(UTF_8);
      }

      @Override
      public String decode(byte[] bytes) {
        return new String(bytes, UTF_8);
      }
    };
  }

  /**
   * Returns the codec of Java's serialisation. Decoding obeys the JVM's serial filter, and refuses
   * objects that are nested over 1,000 deep, or whose arrays are longer than their bytes could
   * fill. It finds classes through the thread's context class loader.
   *
   * @param type a class that all objects belong to; for a generic type, its raw class
   */
  static <T> Codec<T> serialized(Class<? super T> type) {
    return new SerialCodec<>(Nulls.given(type, "Codec.serialized: the class"));
  }
}
