package dev.ucc.tests.random;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import java.util.Arrays;

/** The operators of the programs, each with its reference. */
@SuppressWarnings("ImmutableEnumChecker") // A ReduceOp is immutable.
enum Operator {
  SUM(ReduceOp.SUM),
  MIN(ReduceOp.MIN),
  MAX(ReduceOp.MAX),
  PROD(ReduceOp.PROD),
  BXOR(ReduceOp.BXOR),
  /** A user's operator that does not commute: it composes maps {@code x -> ax + b} of ints. */
  COMPOSE(ReduceOp.of("compose", false, Operator::composeAll));

  final ReduceOp op;

  Operator(ReduceOp op) {
    this.op = op;
  }

  boolean suits(Element element) {
    return switch (this) {
      case SUM, MIN, MAX -> true;
      case PROD, BXOR -> !element.isReal();
      case COMPOSE -> element == Element.LONG;
    };
  }

  /** Combines, in rank order, what the ranks below {@code ranks} give at an index. */
  long reduce(Element element, int step, int ranks, long index) {
    long result = element.value(step, 0, index);
    for (int rank = 1; rank < ranks; rank++) {
      result = element.narrow(apply(result, element.value(step, rank, index)));
    }
    return result;
  }

  private long apply(long left, long right) {
    return switch (this) {
      case SUM -> left + right;
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
      case PROD -> left * right;
      case BXOR -> left ^ right;
      case COMPOSE -> compose(left, right);
    };
  }

  private static long compose(long left, long right) {
    int factor = (int) (left >> 32) * (int) (right >> 32);
    int term = (int) left * (int) (right >> 32) + (int) right;
    return ((long) factor << 32) | Integer.toUnsignedLong(term);
  }

  private static void composeAll(Buffer left, Buffer right) {
    long[] lefts = Element.LONG.read(left);
    long[] rights = Element.LONG.read(right);
    Arrays.setAll(rights, i -> compose(lefts[i], rights[i]));
    Element.LONG.write(right, rights);
  }
}
