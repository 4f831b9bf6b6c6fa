package dev.ucc.reduce;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** Reduces ranks' bytes in rank order, one element at a time, sharing no code with the kernels. */
final class Reference {
  private Reference() {}

  static byte[] reduce(DataType type, ReduceOp op, List<byte[]> ranks) {
    byte[] result = new byte[ranks.getFirst().length];
    for (int at = 0; at < result.length; at += type.byteSize()) {
      int start = at;
      List<ByteBuffer> in = ranks.stream().map(bytes -> view(bytes, start)).toList();
      ByteBuffer out = view(result, at);
      String name = type.name();
      if (name.endsWith("_index")) {
        pair(name.replace("_index", ""), op.name(), in, out);
      } else if (name.endsWith("_complex")) {
        complex(name.replace("_complex", ""), op.name(), in, out);
      } else if (name.contains("float")) {
        putReal(name, out, real(name, op.name(), in));
      } else {
        putInteger(out, type.byteSize(), integer(name, op.name(), in).longValue());
      }
    }
    return result;
  }

  static ByteBuffer view(byte[] bytes, int at) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).position(at);
  }

  private static BigInteger integer(String type, String op, List<ByteBuffer> in) {
    List<BigInteger> values = in.stream().map(bytes -> getInteger(type, bytes)).toList();
    long trues = values.stream().filter(value -> value.signum() != 0).count();
    BigInteger sum = values.stream().reduce(BigInteger.ZERO, BigInteger::add);
    return switch (op) {
      case "sum" -> sum;
      case "avg" -> sum.divide(BigInteger.valueOf(values.size()));
      case "prod" -> values.stream().reduce(BigInteger::multiply).orElseThrow();
      case "min" -> values.stream().reduce(BigInteger::min).orElseThrow();
      case "max" -> values.stream().reduce(BigInteger::max).orElseThrow();
      case "band" -> values.stream().reduce(BigInteger::and).orElseThrow();
      case "bor" -> values.stream().reduce(BigInteger::or).orElseThrow();
      case "bxor" -> values.stream().reduce(BigInteger::xor).orElseThrow();
      case "land" -> BigInteger.valueOf(trues == values.size() ? 1 : 0);
      case "lor" -> BigInteger.valueOf(trues > 0 ? 1 : 0);
      case "lxor" -> BigInteger.valueOf(trues % 2);
      default -> throw new AssertionError(op);
    };
  }

  private static double real(String type, String op, List<ByteBuffer> in) {
    DoubleUnaryOperator round = accumulatorRounding(type);
    DoubleBinaryOperator function =
        switch (op) {
          case "sum", "avg" -> Double::sum;
          case "prod" -> (x, y) -> x * y;
          case "min" -> Math::min;
          case "max" -> Math::max;
          default -> throw new AssertionError(op);
        };
    double result =
        in.stream()
            .mapToDouble(bytes -> getReal(type, bytes))
            .reduce((x, y) -> round.applyAsDouble(function.applyAsDouble(x, y)))
            .orElseThrow();
    return op.equals("avg") ? result / in.size() : result;
  }

  private static void complex(String type, String op, List<ByteBuffer> in, ByteBuffer out) {
    if (!op.equals("prod")) {
      putReal(type, out, real(type, op, in));
      putReal(type, out, real(type, op, in));
      return;
    }
    DoubleUnaryOperator round = accumulatorRounding(type);
    double a = getReal(type, in.getFirst());
    double b = getReal(type, in.getFirst());
    for (ByteBuffer next : in.subList(1, in.size())) {
      double c = getReal(type, next);
      double d = getReal(type, next);
      double real = round.applyAsDouble(a * c) - round.applyAsDouble(b * d);
      b = round.applyAsDouble(round.applyAsDouble(a * d) + round.applyAsDouble(b * c));
      a = round.applyAsDouble(real);
    }
    putReal(type, out, a);
    putReal(type, out, b);
  }

  private static void pair(String type, String op, List<ByteBuffer> in, ByteBuffer out) {
    int indexAt = out.position() + (type.endsWith("64") ? 8 : 4);
    boolean real = type.startsWith("float");
    int start = out.position();
    Comparator<ByteBuffer> byValue =
        real
            ? Comparator.comparingDouble(bytes -> getReal(type, bytes.position(start)))
            : Comparator.comparing(bytes -> getInteger(type, bytes.position(start)));
    Comparator<ByteBuffer> nanFirst =
        Comparator.comparing(bytes -> !real || !Double.isNaN(getReal(type, bytes.position(start))));
    ByteBuffer best =
        in.stream()
            .min(
                nanFirst
                    .thenComparing(op.equals("minloc") ? byValue : byValue.reversed())
                    .thenComparingInt(bytes -> bytes.getInt(indexAt)))
            .orElseThrow()
            .position(start);
    if (real) {
      putReal(type, out, getReal(type, best));
    } else {
      putInteger(out, bits(type) / 8, getInteger(type, best).longValue());
    }
    out.putInt(indexAt, best.getInt(indexAt));
  }

  /** One operation on floats, done on doubles and then rounded, gives the float's own result. */
  private static DoubleUnaryOperator accumulatorRounding(String type) {
    return type.equals("float64") ? x -> x : x -> (float) x;
  }

  private static int bits(String type) {
    return type.endsWith("8") ? 8 : Integer.parseInt(type.substring(type.length() - 2));
  }

  private static BigInteger getInteger(String type, ByteBuffer in) {
    int bits = bits(type);
    BigInteger value =
        BigInteger.valueOf(
            switch (bits) {
              case 8 -> in.get();
              case 16 -> in.getShort();
              case 32 -> in.getInt();
              default -> in.getLong();
            });
    return type.startsWith("u") ? value.mod(BigInteger.ONE.shiftLeft(bits)) : value;
  }

  static void putInteger(ByteBuffer out, int bytes, long value) {
    switch (bytes) {
      case 1 -> out.put((byte) value);
      case 2 -> out.putShort((short) value);
      case 4 -> out.putInt((int) value);
      default -> out.putLong(value);
    }
  }

  static double getReal(String type, ByteBuffer in) {
    return switch (type) {
      case "float16" -> Float.float16ToFloat(in.getShort());
      case "bfloat16" -> Float.intBitsToFloat(in.getShort() << 16);
      case "float32" -> in.getFloat();
      default -> in.getDouble();
    };
  }

  static void putReal(String type, ByteBuffer out, double value) {
    boolean nan = Double.isNaN(value);
    switch (type) {
      case "float16" -> out.putShort(nan ? 0x7e00 : Float.floatToFloat16(round(value, 10, -14)));
      case "bfloat16" -> out.putShort((short) (Float.floatToIntBits(round(value, 7, -126)) >> 16));
      case "float32" -> out.putInt(Float.floatToIntBits((float) value));
      default -> out.putLong(Double.doubleToLongBits(value));
    }
  }

  private static float round(double value, int fractionBits, int minExponent) {
    double ulp = Math.scalb(1.0, Math.max(Math.getExponent(value), minExponent) - fractionBits);
    return (float) (Math.rint(value / ulp) * ulp);
  }
}
