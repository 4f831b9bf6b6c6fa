package dev.ucc.kit.cases;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Reduces one element in rank order. It shares no code with the library. */
public final class Reference {
  private Reference() {}

  public static ByteBuffer reduce(DataType type, ReduceOp op, List<ByteBuffer> operands) {
    ByteBuffer out = Scalar.element(type);
    if (op.combiner().isPresent()) {
      byte[] sum = bytes(operands.getFirst());
      for (ByteBuffer operand : operands.subList(1, operands.size())) {
        byte[] right = bytes(operand);
        op.combiner().get().combine(Buffer.of(sum), Buffer.of(right));
        sum = right;
      }
      return out.put(0, sum);
    }
    Scalar scalar = Scalar.of(type);
    if (ReduceOp.MINLOC.supports(type)) {
      return locate(scalar, op, operands, out);
    } else if (!scalar.isReal()) {
      return scalar.putBits(out, 0, integers(op, operands.stream().map(scalar::integer).toList()));
    } else if (Scalar.isComplex(type) && op.equals(ReduceOp.PROD)) {
      return multiply(scalar, operands, out);
    }
    for (int at = 0; at < type.byteSize(); at += scalar.bytes) {
      scalar.put(out, at, reals(scalar, op, operands, at));
    }
    return out;
  }

  private static byte[] bytes(ByteBuffer element) {
    byte[] bytes = new byte[element.capacity()];
    element.get(0, bytes);
    return bytes;
  }

  private static long integers(ReduceOp op, List<BigInteger> values) {
    long truths = values.stream().filter(value -> value.signum() != 0).count();
    return switch (op.name()) {
      case "sum" -> fold(values, BigInteger::add).longValue();
      case "prod" -> fold(values, BigInteger::multiply).longValue();
      case "min" -> fold(values, BigInteger::min).longValue();
      case "max" -> fold(values, BigInteger::max).longValue();
      case "avg" ->
          fold(values, BigInteger::add).divide(BigInteger.valueOf(values.size())).longValue();
      case "land" -> truths == values.size() ? 1 : 0;
      case "lor" -> truths > 0 ? 1 : 0;
      case "lxor" -> truths % 2;
      case "band" -> fold(values, BigInteger::and).longValue();
      case "bor" -> fold(values, BigInteger::or).longValue();
      case "bxor" -> fold(values, BigInteger::xor).longValue();
      default -> throw new IllegalArgumentException("the kit has no reference for " + op);
    };
  }

  private static double reals(Scalar scalar, ReduceOp op, List<ByteBuffer> operands, int at) {
    List<Double> values = operands.stream().map(operand -> scalar.real(operand, at)).toList();
    return switch (op.name()) {
      case "sum" -> fold(values, (a, b) -> scalar.accumulated(a + b));
      case "avg" -> fold(values, (a, b) -> scalar.accumulated(a + b)) / values.size();
      case "prod" -> fold(values, (a, b) -> scalar.accumulated(a * b));
      case "min", "minloc" -> fold(values, Math::min);
      case "max", "maxloc" -> fold(values, Math::max);
      default -> throw new IllegalArgumentException("the kit has no reference for " + op);
    };
  }

  private static ByteBuffer multiply(Scalar scalar, List<ByteBuffer> operands, ByteBuffer out) {
    double real = scalar.real(operands.getFirst(), 0);
    double imaginary = scalar.real(operands.getFirst(), scalar.bytes);
    for (ByteBuffer operand : operands.subList(1, operands.size())) {
      double c = scalar.real(operand, 0);
      double d = scalar.real(operand, scalar.bytes);
      double next = scalar.accumulated(real * c) - scalar.accumulated(imaginary * d);
      imaginary =
          scalar.accumulated(scalar.accumulated(real * d) + scalar.accumulated(imaginary * c));
      real = scalar.accumulated(next);
    }
    return scalar.put(scalar.put(out, 0, real), scalar.bytes, imaginary);
  }

  private static ByteBuffer locate(
      Scalar scalar, ReduceOp op, List<ByteBuffer> pairs, ByteBuffer out) {
    Predicate<ByteBuffer> holdsBest;
    if (scalar.isReal()) {
      double best = reals(scalar, op, pairs, 0);
      scalar.put(out, 0, best);
      holdsBest = pair -> Double.compare(scalar.real(pair, 0), best) == 0;
    } else {
      ReduceOp plain = op.equals(ReduceOp.MINLOC) ? ReduceOp.MIN : ReduceOp.MAX;
      long best = integers(plain, pairs.stream().map(scalar::integer).toList());
      scalar.putBits(out, 0, best);
      holdsBest = pair -> scalar.integer(pair).longValue() == best;
    }
    int at = scalar.indexOffset();
    return out.putInt(
        at, pairs.stream().filter(holdsBest).mapToInt(pair -> pair.getInt(at)).min().orElseThrow());
  }

  private static <T> T fold(List<T> values, BinaryOperator<T> op) {
    return values.stream().reduce(op).orElseThrow();
  }
}
