package dev.ucc.tools.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The ranks' inputs, and what they combine to. They are small integers, so every order of combining
 * gives the same bits. They repeat with a prime period, so a large buffer is quick to fill and
 * check, and a block in the wrong place still shows.
 */
final class InputPattern {
  private static final int PERIOD = 1021;

  private final DataType type;
  private final @Nullable ReduceOp op;
  private final int ranks;

  /** Takes the operator of a reduction, and null for any other collective. */
  InputPattern(DataType type, @Nullable ReduceOp op, int ranks) {
    this.type = type;
    this.op = op;
    this.ranks = ranks;
  }

  /** Fills a rank's source. */
  void fill(Buffer source, int rank) {
    Buffer period = period(rank, rank, 0);
    for (long done = 0; done < source.count(); done += PERIOD) {
      long count = Math.min(PERIOD, source.count() - done);
      source.slice(done, count).copyFrom(period.slice(0, count));
    }
  }

  /**
   * Returns the first element that differs from the combined sources of some ranks.
   *
   * @param sourceOffset the element of those sources at which the result starts
   */
  OptionalLong firstWrong(Buffer result, int firstRank, int lastRank, long sourceOffset) {
    MemorySegment expected = period(firstRank, lastRank, sourceOffset).segment();
    MemorySegment actual = result.segment();
    for (long start = 0; start < actual.byteSize(); start += expected.byteSize()) {
      long bytes = Math.min(expected.byteSize(), actual.byteSize() - start);
      long wrong = MemorySegment.mismatch(actual, start, start + bytes, expected, 0, bytes);
      for (long at = wrong; at >= 0 && at < bytes; at++) {
        if (actual.get(JAVA_BYTE, start + at) != expected.get(JAVA_BYTE, at)
            && !Value.isPadding(type, (int) (at % type.byteSize()))) {
          return OptionalLong.of((start + at) / type.byteSize());
        }
      }
    }
    return OptionalLong.empty();
  }

  private Buffer period(int firstRank, int lastRank, long offset) {
    MemorySegment memory = MemorySegment.ofArray(new byte[PERIOD * type.byteSize()]);
    for (int i = 0; i < PERIOD; i++) {
      int phase = (int) ((offset + i) % PERIOD);
      Value value = input(firstRank, phase);
      for (int rank = firstRank + 1; op != null && rank <= lastRank; rank++) {
        value = value.combine(op, input(rank, phase));
      }
      int divisor = ReduceOp.AVG.equals(op) ? lastRank - firstRank + 1 : 1;
      new Value(value.first() / divisor, value.second() / divisor)
          .write(type, memory, (long) i * type.byteSize());
    }
    return Buffer.of(memory, type);
  }

  private Value input(int rank, int phase) {
    SplittableRandom random = new SplittableRandom((long) rank * PERIOD + phase);
    double second = Value.isPair(type) ? rank : Value.isComplex(type) ? random.nextInt(1, 100) : 0;
    return switch (op == null ? "" : op.name()) {
      case "land", "lor", "lxor" -> new Value(random.nextInt(2), 0);
      // Only one rank has a large factor, so that no number of ranks overflows.
      case "prod" ->
          phase % ranks == rank
              ? new Value(random.nextInt(2, 100), second)
              : new Value(phase % ranks == (rank + 1) % ranks ? 2 : 1, 0);
      default -> new Value(random.nextInt(1, 100), second);
    };
  }
}
