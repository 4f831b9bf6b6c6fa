package dev.ucc.kit.cases;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One collective of a sweep, as all ranks know it.
 *
 * @param count the elements of a block, or of the longest if they vary
 * @param seed decides all else that ranks must agree on
 */
public record Case(BufferUse form, Dataset data, int count, int size, Sharing inPlace, long seed) {
  /** Which ranks run in place, where they can. */
  enum Sharing {
    NONE,
    ALL,
    SOME
  }

  /** Returns a case of small whole numbers, outside any sweep. */
  public static Case plain(
      BufferUse form, DataType type, @Nullable ReduceOp op, int count, int size) {
    Scalar scalar = Scalar.of(type);
    Dataset.Source source = (element, rank, place, _) -> scalar.put(element, 0, rank + place + 1);
    Dataset data = new Dataset(type, op, Rule.RESULTS, true, size, source);
    return new Case(form, data, count, size, Sharing.NONE, 1);
  }

  public int root() {
    return dice(-1).nextInt(size);
  }

  /** Returns the same numbers on every rank that asks with the same key. */
  public SplittableRandom dice(long key) {
    return new SplittableRandom(seed + key * 0x2545_F491_4F6C_DD1DL);
  }

  /** Returns the elements that one rank gives towards another's result. */
  long count(int from, int to) {
    if (!form.isVariable()) {
      return count;
    }
    int pair = from * size + to;
    if (form != BufferUse.ALLTOALLV) {
      pair = form.dividesSource ? to : from;
    } else if (inPlace != Sharing.NONE) {
      pair = Math.min(from, to) * size + Math.max(from, to);
    }
    SplittableRandom dice = dice(-2L - pair);
    return switch (dice.nextInt(5)) {
      case 0 -> 0;
      case 1, 2 -> count;
      default -> dice.nextInt(count + 1);
    };
  }

  /** Returns what selection knows of this call. */
  public CallShape shape(MemoryType memory, int hosts) {
    long elements = form.isDivided() ? 0 : count;
    boolean agreed =
        !form.isVariable() || form == BufferUse.ALLGATHERV || form == BufferUse.REDUCE_SCATTERV;
    for (int rank = 0; form.isDivided() && agreed && rank < size; rank++) {
      elements += count(rank, rank);
    }
    return new Shape(
        form.kind(), data.type, data.op, memory, elements * data.type.byteSize(), size, hosts);
  }

  private record Shape(
      CollectiveKind kind,
      DataType type,
      @Nullable ReduceOp op,
      MemoryType memoryType,
      long bytes,
      int teamSize,
      int hosts)
      implements CallShape {}

  @Override
  public String toString() {
    return "%s of %d %s among %d ranks, root %d".formatted(form.kind(), count, data, size, root());
  }
}
