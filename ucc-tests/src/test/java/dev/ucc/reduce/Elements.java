package dev.ucc.reduce;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.kit.cases.Reference;
import dev.ucc.kit.cases.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;

/** Reads and writes elements in turn, and reduces whole arrays by the kit's {@link Reference}. */
final class Elements {
  private Elements() {}

  static byte[] reduce(DataType type, ReduceOp op, List<byte[]> ranks) {
    int size = type.byteSize();
    byte[] result = new byte[ranks.getFirst().length];
    for (int at = 0; at < result.length; at += size) {
      int start = at;
      List<ByteBuffer> operands =
          ranks.stream()
              .map(
                  bytes -> ByteBuffer.wrap(bytes).slice(start, size).order(ByteOrder.nativeOrder()))
              .toList();
      Reference.reduce(type, op, operands).get(0, result, at, size);
    }
    return result;
  }

  static ByteBuffer view(byte[] bytes, int at) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).position(at);
  }

  static void putInteger(ByteBuffer out, int bytes, long value) {
    Scalar scalar = scalar("int" + 8 * bytes);
    scalar.putBits(out, next(out, scalar), value);
  }

  static double getReal(String type, ByteBuffer in) {
    return scalar(type).real(in, next(in, scalar(type)));
  }

  static void putReal(String type, ByteBuffer out, double value) {
    scalar(type).put(out, next(out, scalar(type)), value);
  }

  private static Scalar scalar(String name) {
    return Scalar.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** Steps over one number, and returns where it lies. */
  private static int next(ByteBuffer buffer, Scalar scalar) {
    int at = buffer.position();
    buffer.position(at + scalar.bytes);
    return at;
  }
}
