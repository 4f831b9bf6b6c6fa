package dev.ucc.kit.cases;

import dev.ucc.ReduceOp;
import dev.ucc.kit.cases.Case.Sharing;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Deals the cases for one collective, algorithm and team. The same arguments deal the same. */
public final class CaseGenerator {
  /** A block that takes the shared algorithms more than one pass. */
  private static final int LONG_BLOCK_BYTES = 270_000;

  /** Sizes at which transports tend to change their ways. */
  private static final int[] EDGES = {32, 64, 1024, 2048, 4096, 8192, 16384, 32768, 65536};

  private static final int MOVE_ROUNDS = 3;

  private final Datasets samples;
  private final boolean dividesLast;
  private final BufferUse form;
  private final int size;
  private final SplittableRandom random;
  private final List<Case> dealt = new ArrayList<>();

  public CaseGenerator(Datasets samples, boolean dividesLast, BufferUse form, int size, long seed) {
    this.samples = samples;
    this.dividesLast = dividesLast;
    this.form = form;
    this.size = size;
    random = new SplittableRandom(seed);
  }

  /** Returns room for the longest buffer with its gaps and guards. */
  public static int maxBytes(int size) {
    return Math.max(size, 4) * (LONG_BLOCK_BYTES + 5 * UserTypes.PAGE.byteSize());
  }

  /** Returns how many short cases try every type and operator once. */
  public static int breadth(Datasets samples, BufferUse form) {
    if (form.flow == BufferUse.Flow.NONE) {
      return 2 * MOVE_ROUNDS;
    }
    return form.reduces() ? samples.reductions.size() : MOVE_ROUNDS * samples.moves.size();
  }

  /** Deals the breadth so many times over, then long cases, then those about numbers. */
  public List<Case> deal(double rounds) {
    boolean empty = form.flow == BufferUse.Flow.NONE;
    List<Dataset> sets =
        empty
            ? samples.moves.subList(0, 1)
            : (form.reduces() ? samples.reductions : samples.moves)
                .stream().filter(this::isExact).toList();
    for (int i = 0; i < breadth(samples, form) * rounds; i++) {
      Dataset data = sets.get(i % sets.size());
      add(data, empty ? 0 : shortCount(data), anySharing());
    }
    if (!empty) {
      for (Sharing sharing :
          List.of(Sharing.NONE, random.nextBoolean() ? Sharing.ALL : Sharing.SOME)) {
        Dataset data = sets.get(random.nextInt(sets.size()));
        add(data, longCount(data), sharing);
      }
    }
    if (form.reduces()) {
      int lucky = random.nextInt(samples.numbers.size());
      for (int i = 0; i < samples.numbers.size(); i++) {
        Dataset data = samples.numbers.get(i);
        add(data, i == lucky ? longCount(data) : random.nextInt(127, 600), anySharing());
      }
    }
    return dealt;
  }

  /** An average that is not divided last is exact only if the divisor is a power of two. */
  private boolean isExact(Dataset data) {
    return dividesLast
        || !ReduceOp.AVG.equals(data.op)
        || (Integer.bitCount(size) == 1 && form.covered(0, size) == size);
  }

  private void add(Dataset data, int count, Sharing sharing) {
    dealt.add(new Case(form, data, count, size, sharing, random.nextLong()));
  }

  private Sharing anySharing() {
    return List.of(Sharing.values()).get(random.nextInt(3));
  }

  private int shortCount(Dataset data) {
    int bytes = data.type.byteSize();
    return switch (random.nextInt(10)) {
      case 0 -> 0;
      case 1 -> 1;
      case 2 -> EDGES[random.nextInt(EDGES.length)] / bytes + random.nextInt(2);
      case 3, 4, 5 -> random.nextInt(1, 2 * size + 2);
      default -> random.nextInt(1, 3 + 1500 / bytes);
    };
  }

  private int longCount(Dataset data) {
    int blocks =
        form == BufferUse.ALLREDUCE ? Math.max(size, 2) : form.isDivided() && size > 2 ? 1 : 2;
    return (blocks * LONG_BLOCK_BYTES - random.nextInt(4000)) / data.type.byteSize() + 1;
  }
}
