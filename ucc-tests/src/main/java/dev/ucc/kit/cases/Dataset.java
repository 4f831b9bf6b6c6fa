package dev.ucc.kit.cases;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The values that ranks give for one type and operator, and what they reduce to. A rank's values
 * repeat with a prime period, so the reference is computed once however long a buffer is, and data
 * that is out of place still shows.
 */
public final class Dataset {
  /** Makes one rank's value for one place in the period. */
  interface Source {
    void fill(ByteBuffer element, int rank, int place, Random random);
  }

  public final DataType type;
  final @Nullable ReduceOp op;

  /** The rule that a wrong value breaks. */
  public final Rule rule;

  /** Whether every conforming transport gives the reference's very bits. */
  public final boolean exact;

  private final List<byte[]> inputs = new ArrayList<>();
  private final List<byte[]> results = new ArrayList<>();

  Dataset(
      DataType type, @Nullable ReduceOp op, Rule rule, boolean exact, int ranks, Source source) {
    this.type = type;
    this.op = op;
    this.rule = rule;
    this.exact = exact;
    int size = type.byteSize();
    int period = size > 1024 ? 11 : 127;
    for (int rank = 0; rank < ranks; rank++) {
      inputs.add(new byte[period * size]);
      results.add(new byte[period * size]);
    }
    Random random = new Random((type + " " + op).hashCode());
    for (int place = 0; place < period; place++) {
      List<ByteBuffer> operands = new ArrayList<>();
      for (int rank = 0; rank < ranks; rank++) {
        operands.add(Scalar.element(type));
        source.fill(operands.getLast(), rank, place, random);
        operands.getLast().get(0, inputs.get(rank), place * size, size);
        if (op != null && exact) {
          Reference.reduce(type, op, operands).get(0, results.get(rank), place * size, size);
        }
      }
    }
  }

  /** Writes a rank's values, from a place in the period on. Offset and count are in elements. */
  public void input(int rank, int place, byte[] image, long offset, long count) {
    repeat(inputs.get(rank), place, image, offset, count);
  }

  /** As {@link #input}, for the reduction of the first so many ranks. */
  public void result(int ranks, int place, byte[] image, long offset, long count) {
    repeat(results.get(ranks - 1), place, image, offset, count);
  }

  private void repeat(byte[] period, int place, byte[] image, long offset, long count) {
    int at = Math.toIntExact(offset * type.byteSize());
    int bytes = Math.toIntExact(count * type.byteSize());
    int start = place * type.byteSize() % period.length;
    int head = Math.min(bytes, period.length - start);
    System.arraycopy(period, start, image, at, head);
    System.arraycopy(period, 0, image, at + head, Math.min(bytes - head, start));
    for (int done = period.length; done < bytes; done *= 2) {
      System.arraycopy(image, at, image, at + done, Math.min(done, bytes - done));
    }
  }

  @Override
  public String toString() {
    return op == null ? type.name() : type + " with " + op;
  }
}
