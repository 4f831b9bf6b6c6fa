package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.reduce.Memory.Range;
import dev.ucc.spi.Reducer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every built-in type and operator against {@link Reference}. */
class BuiltInReducerTest {
  private static final int[] COUNTS = {0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 33, 64, 65, 130};
  private static final List<List<MemorySegment>> POOLS = new ArrayList<>();
  private static Arena shared;

  private final SplittableRandom random = new SplittableRandom(1);

  /** Most ranges are native or mapped, since those have kernels of their own. */
  private IntUnaryOperator kindOfPool =
      pool -> random.nextInt(random.nextBoolean() ? 3 : POOLS.get(pool).size());

  /** Whether a result goes to the left operand, the right one or a third range. */
  private IntSupplier target = () -> random.nextInt(3);

  @BeforeAll
  @SuppressWarnings("MustBeClosedChecker") // Closed after all tests.
  static void allocate(@TempDir Path folder) throws IOException {
    shared = Arena.ofShared();
    for (int i = 0; i < 3; i++) {
      POOLS.add(Memory.kinds(shared, folder.resolve("pool" + i)));
    }
  }

  @AfterAll
  static void free() {
    shared.close();
  }

  static Stream<Arguments> pairs() {
    return DataType.builtIn().stream()
        .flatMap(
            type ->
                ReduceOp.builtIn().stream()
                    .filter(op -> op.supports(type))
                    .map(op -> Arguments.of(type, op)));
  }

  /**
   * Returns reducers on the array loops alone, with vector kernels, and with vector kernels that
   * never pass their trial.
   */
  static List<Reducer> variants(DataType type, ReduceOp op) {
    AtomicLong nanos = new AtomicLong();
    return Stream.of(
            new Reducers(false, Long.MAX_VALUE, () -> 0),
            new Reducers(true, 0, () -> 0),
            new Reducers(true, 1, () -> nanos.addAndGet(1_000_000_000)))
        .map(reducers -> reducers.get(type, op))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void matchesTheReference(DataType type, ReduceOp op) {
    List<Reducer> variants = variants(type, op);
    for (int count : COUNTS) {
      check(variants, type, op, count, random.nextInt(2, 6));
    }
    check(variants, type, op, ArrayPair.BYTES / type.byteSize() + 37, 2);
    if (type.byteSize() == Short.BYTES) {
      check(variants, type, op, ArrayPair.BYTES / type.byteSize() + 37, 3);
    }
    Reducer reducer = variants.getFirst();
    assertEquals(type.byteSize(), reducer.elementBytes());
    if (reducer.widens() || reducer.finishes()) {
      check(variants, type, op, 67, 1);
    }
  }

  /** Each mix of native memory and the type's own array has a kernel of its own. */
  @ParameterizedTest
  @MethodSource("pairs")
  void matchesTheReferenceOnEveryMixOfMemory(DataType type, ReduceOp op) {
    List<Reducer> variants = variants(type, op).subList(1, 3);
    for (int mix = 0; mix < 8; mix++) {
      int arrays = mix;
      kindOfPool = pool -> ((arrays >> pool) & 1) == 0 ? random.nextInt(3) : Memory.arrayKind(type);
      target = () -> 2;
      check(variants, type, op, 67, 2);
    }
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void closedArenaGivesAnException(DataType type, ReduceOp op) {
    MemorySegment closed;
    try (Arena arena = Arena.ofConfined()) {
      closed = arena.allocate(4096);
    }
    MemorySegment open = POOLS.getFirst().getFirst();
    Class<IllegalStateException> expected = IllegalStateException.class;
    for (Reducer r : variants(type, op)) {
      for (int n : new int[] {1, 128}) {
        assertThrows(expected, () -> r.combine(closed, 0, open, 0, open, 0, n));
        assertThrows(expected, () -> r.combine(open, 0, closed, 0, open, 0, n));
        assertThrows(expected, () -> r.combine(open, 0, open, 0, closed, 0, n));
        assertThrows(expected, () -> r.widen(open, 0, closed, 0, n));
        assertThrows(expected, () -> r.finish(closed, 0, open, 0, n, 2));
      }
    }
  }

  /** As a reduce-scatter does, whose result goes to the start of its source. */
  @ParameterizedTest
  @MethodSource("pairs")
  void reducesIntoAnEarlierPartOfAnOperand(DataType type, ReduceOp op) {
    int size = type.byteSize();
    int count = 1024 / size + 3;
    List<byte[]> inputs =
        List.of(RandomElements.of(type, count, random), RandomElements.of(type, count, random));
    byte[] expected = Elements.reduce(type, op, inputs);
    MemorySegment first = POOLS.getFirst().getFirst();
    for (Reducer reducer : variants(type, op)) {
      long[] offsets = new long[2];
      offsets[0] = Range.of(first, 4096, inputs.get(0)).offset();
      offsets[1] = Range.of(first, size, inputs.get(1)).offset();
      Range out = new Range(first, offsets[1] - size, expected.length);
      reducer.reduce(
          new MemorySegment[] {first, first},
          offsets,
          2,
          first,
          out.offset(),
          count,
          Arena.ofAuto().allocate(512));
      assertArrayEquals(expected, first.asSlice(out.offset(), out.bytes()).toArray(JAVA_BYTE));
    }
  }

  @Test
  void tooLittleScratchGivesAnException() {
    Reducer reducer = new Reducers().get(DataType.INT32, ReduceOp.AVG);
    MemorySegment data = MemorySegment.ofArray(new int[1]);
    MemorySegment scratch = MemorySegment.ofArray(new byte[15]);
    assertThrows(
        IllegalArgumentException.class,
        () -> reducer.reduce(new MemorySegment[] {data}, new long[1], 1, data, 0, 1, scratch));
  }

  private void check(List<Reducer> variants, DataType type, ReduceOp op, int count, int ranks) {
    List<byte[]> inputs =
        Stream.generate(() -> RandomElements.of(type, count, random)).limit(ranks).toList();
    byte[] expected = Elements.reduce(type, op, inputs);
    for (Reducer reducer : variants) {
      byte[] sum = widen(reducer, inputs.getFirst(), count);
      for (byte[] input : inputs.subList(1, ranks)) {
        byte[] next = widen(reducer, input, count);
        byte[] swapped = combine(reducer, next, sum, count);
        sum = combine(reducer, sum, next, count);
        assertArrayEquals(sum, swapped, "swapped operands");
      }
      String what = "variant " + variants.indexOf(reducer) + ", " + count + " x " + ranks;
      assertArrayEquals(expected, finish(reducer, sum, count, ranks), what);
      assertArrayEquals(expected, reduce(reducer, inputs, count), what + " at once");
    }
  }

  private byte[] reduce(Reducer reducer, List<byte[]> inputs, int count) {
    List<Range> ranges = new ArrayList<>();
    for (byte[] input : inputs) {
      int pool = ranges.size() % 2;
      MemorySegment segment = POOLS.get(pool).get(kindOfPool.applyAsInt(pool));
      ranges.add(
          Range.of(segment, ranges.size() * 2 * ArrayPair.BYTES + random.nextInt(64), input));
    }
    int target = this.target.getAsInt();
    Range out =
        target == 2
            ? place(2, new byte[inputs.getFirst().length])
            : ranges.get(target == 0 ? 0 : ranges.size() - 1);
    reducer.reduce(
        ranges.stream().map(this::source).toArray(MemorySegment[]::new),
        ranges.stream().mapToLong(Range::offset).toArray(),
        ranges.size(),
        out.segment(),
        out.offset(),
        count,
        Arena.ofAuto().allocate(2L * reducer.accumulatorBytes() + random.nextInt(1024)));
    for (int rank = 0; rank < ranges.size(); rank++) {
      if (!ranges.get(rank).equals(out)) {
        assertArrayEquals(inputs.get(rank), ranges.get(rank).read());
      }
    }
    return out.read();
  }

  private byte[] widen(Reducer reducer, byte[] elements, int count) {
    Range in = place(0, elements);
    Range out = place(1, new byte[count * reducer.accumulatorBytes()]);
    reducer.widen(source(in), in.offset(), out.segment(), out.offset(), count);
    assertArrayEquals(elements, in.read());
    if (!reducer.widens()) {
      assertArrayEquals(elements, out.read());
    }
    return out.read();
  }

  private byte[] combine(Reducer reducer, byte[] x, byte[] y, int count) {
    List<Range> ranges = Arrays.asList(place(0, x), place(1, y), place(2, new byte[x.length]));
    Range left = ranges.get(0);
    Range right = ranges.get(1);
    int target = this.target.getAsInt();
    Range out = ranges.get(target);
    reducer.combine(
        source(left),
        left.offset(),
        source(right),
        right.offset(),
        out.segment(),
        out.offset(),
        count);
    if (target != 0) {
      assertArrayEquals(x, left.read());
    }
    if (target != 1) {
      assertArrayEquals(y, right.read());
    }
    return out.read();
  }

  private byte[] finish(Reducer reducer, byte[] accumulators, int count, int ranks) {
    Range in = place(0, accumulators);
    boolean inPlace = reducer.accumulatorBytes() == reducer.elementBytes() && random.nextBoolean();
    Range out = inPlace ? in : place(1, new byte[count * reducer.elementBytes()]);
    reducer.finish(source(in), in.offset(), out.segment(), out.offset(), count, ranks);
    if (!inPlace || !reducer.finishes()) {
      assertArrayEquals(accumulators, in.read());
    }
    if (!reducer.finishes()) {
      assertArrayEquals(accumulators, out.read());
    }
    return out.read();
  }

  private Range place(int pool, byte[] content) {
    MemorySegment segment = POOLS.get(pool).get(kindOfPool.applyAsInt(pool));
    return Range.of(segment, random.nextInt(64), content);
  }

  private MemorySegment source(Range range) {
    return random.nextBoolean() ? range.segment() : range.segment().asReadOnly();
  }
}
