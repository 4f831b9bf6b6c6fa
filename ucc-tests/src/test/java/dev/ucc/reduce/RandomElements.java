package dev.ucc.reduce;

import dev.ucc.DataType;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Seeded elements in which extremes, NaN payloads, signed zeros and ties are frequent. */
final class RandomElements {
  private RandomElements() {}

  static byte[] of(DataType type, int count, SplittableRandom random) {
    byte[] bytes = new byte[count * type.byteSize()];
    random.nextBytes(bytes); // What is not overwritten is a pair's padding.
    String name = type.name();
    boolean pair = name.endsWith("_index");
    int valueBytes = name.contains("_") ? type.byteSize() / 2 : type.byteSize();
    for (int at = 0; at < bytes.length; at += pair ? type.byteSize() : valueBytes) {
      ByteBuffer out = Elements.view(bytes, at);
      int width = name.equals("int16_index") ? 2 : valueBytes;
      long value = name.contains("float") ? real(name, width, random) : integer(width, random);
      Elements.putInteger(out, width, value);
      if (pair) {
        out.putInt(at + valueBytes, (int) integer(4, random));
      }
    }
    return bytes;
  }

  private static long integer(int bytes, SplittableRandom random) {
    long sign = 1L << (8 * bytes - 1);
    return switch (random.nextInt(6)) {
      case 0 -> 0;
      case 1 -> random.nextInt(-2, 3);
      case 2 -> sign + random.nextInt(-1, 2);
      default -> random.nextLong();
    };
  }

  private static long real(String type, int bytes, SplittableRandom random) {
    int fractionBits = bytes == 8 ? 52 : bytes == 4 ? 23 : type.equals("float16") ? 10 : 7;
    long sign = 1L << (8 * bytes - 1);
    long unit = 1L << fractionBits;
    long infinity = sign - unit;
    long one = (infinity >>> 1) & infinity;
    long magnitude =
        switch (random.nextInt(16)) {
          case 0, 1 -> 0;
          case 2 -> infinity;
          case 3 -> infinity + random.nextLong(1, unit);
          case 4 -> infinity + random.nextInt(-2, 2);
          case 5 -> random.nextLong(unit);
          case 6 -> one;
          case 7, 8 -> random.nextLong(infinity);
          default -> one + random.nextLong(-4 * unit, 4 * unit);
        };
    return random.nextBoolean() ? magnitude : sign | magnitude;
  }
}
