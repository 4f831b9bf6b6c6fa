package dev.ucc.kit.cases;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Promise;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The datasets of a sweep. */
public final class Datasets {
  private static final List<DataType> HALVES = List.of(DataType.FLOAT16, DataType.BFLOAT16);
  private static final List<DataType> REALS =
      List.of(DataType.FLOAT16, DataType.BFLOAT16, DataType.FLOAT32, DataType.FLOAT64);

  /** Every type, for the collectives that only move data. */
  final List<Dataset> moves = new ArrayList<>();

  /** Every type with every operator, in values whose result depends on no rounding. */
  final List<Dataset> reductions = new ArrayList<>();

  /** Values that try the promises about numbers. */
  final List<Dataset> numbers = new ArrayList<>();

  private final int ranks;
  private final Set<Promise> promises;

  public Datasets(int ranks, Set<Promise> promises) {
    this.ranks = ranks;
    this.promises = promises;
    List<DataType> types = new ArrayList<>(DataType.builtIn());
    types.addAll(List.of(UserTypes.TRIPLE, UserTypes.ROW, UserTypes.PAGE));
    for (DataType type : types) {
      moves.add(plain(type, null, Datasets::anyBytes));
    }
    for (DataType type : DataType.builtIn()) {
      for (ReduceOp op : ReduceOp.builtIn()) {
        if (op.supports(type)) {
          reductions.add(plain(type, op, tame(type, op)));
        }
      }
    }
    for (DataType type : List.of(UserTypes.TRIPLE, UserTypes.PAGE, DataType.FLOAT32)) {
      reductions.add(plain(type, UserTypes.ADD_BYTES, Datasets::oddBytes));
    }
    for (DataType type : List.of(UserTypes.ROW, UserTypes.PAGE, DataType.FLOAT16, DataType.INT64)) {
      reductions.add(plain(type, UserTypes.COMPOSE, Datasets::oddBytes));
    }
    addRounding();
    addSpecials();
    addExtremes();
  }

  private Dataset plain(DataType type, @Nullable ReduceOp op, Dataset.Source source) {
    return new Dataset(type, op, Rule.RESULTS, true, ranks, source);
  }

  private static void anyBytes(ByteBuffer element, int rank, int place, Random random) {
    byte[] bytes = new byte[element.capacity()];
    random.nextBytes(bytes);
    element.put(0, bytes);
  }

  /** Odd factors never multiply to zero, which would hide the ranks before them. */
  private static void oddBytes(ByteBuffer element, int rank, int place, Random random) {
    for (int i = 0; i < element.capacity(); i++) {
      element.put(i, (byte) (random.nextInt() | (i + 1) % 2));
    }
  }

  private static Dataset.Source tame(DataType type, ReduceOp op) {
    Scalar scalar = Scalar.of(type);
    if (ReduceOp.MINLOC.supports(type)) {
      return (element, _, _, random) ->
          pair(scalar, scalar.put(element, 0, random.nextInt(-2, 3)), random);
    } else if (!scalar.isReal()) {
      return (element, _, _, random) -> scalar.putBits(element, 0, integer(op, scalar, random));
    } else if (op.equals(ReduceOp.PROD) && Scalar.isComplex(type)) {
      // No product of these has a part that is zero, whose sign would depend on the order.
      return (element, _, _, random) -> {
        int size = random.nextInt(2, 4);
        int sign = random.nextBoolean() ? 1 : -1;
        scalar.put(scalar.put(element, 0, sign * size), scalar.bytes, sign * (size - 1));
      };
    } else if (op.equals(ReduceOp.PROD)) {
      return (element, rank, _, random) -> {
        double size = rank == 0 ? random.nextInt(1, 16) : Math.scalb(1.0, random.nextInt(-1, 2));
        scalar.put(element, 0, random.nextBoolean() ? size : -size);
      };
    }
    return parts(scalar, random -> random.nextInt(-15, 16));
  }

  private static long integer(ReduceOp op, Scalar scalar, Random random) {
    long oneBit = 1L << random.nextInt(8 * scalar.bytes);
    return switch (op.name()) {
      case "avg" -> random.nextInt(16);
      case "prod" -> random.nextLong() | 1;
      case "land" -> random.nextInt(8) == 0 ? 0 : oneBit;
      case "lor", "lxor" -> random.nextInt(4) == 0 ? oneBit : 0;
      case "band" -> ~oneBit;
      case "bor" -> oneBit;
      default -> random.nextLong();
    };
  }

  private static void pair(Scalar scalar, ByteBuffer element, Random random) {
    element.putInt(scalar.indexOffset(), random.nextInt(-1000, 1000));
  }

  private static Dataset.Source parts(Scalar scalar, ToDoubleFunction<Random> value) {
    return (element, _, _, random) -> {
      for (int at = 0; at < element.capacity(); at += scalar.bytes) {
        scalar.put(element, at, value.applyAsDouble(random));
      }
    };
  }

  /** Adds values whose result shows the order of combining in its last bits. */
  private void addRounding() {
    for (DataType type : DataType.builtIn()) {
      if (ReduceOp.SUM.supports(type) && Scalar.of(type).isReal()) {
        for (ReduceOp op : List.of(ReduceOp.SUM, ReduceOp.PROD)) {
          var source = parts(Scalar.of(type), random -> random.nextGaussian() * 3);
          numbers.add(new Dataset(type, op, Rule.REPEATABLE, false, ranks, source));
        }
      }
    }
  }

  /** Adds NaN with every bit set, at each rank in turn, among zeros of both signs. */
  private void addSpecials() {
    List<DataType> types = new ArrayList<>(REALS);
    types.addAll(List.of(DataType.FLOAT32_INDEX, DataType.FLOAT64_INDEX));
    double[] others = {0.0, -0.0, 0.0, -0.0, 1, -1, Double.POSITIVE_INFINITY, -1 / 0.0};
    for (DataType type : types) {
      Scalar scalar = Scalar.of(type);
      boolean isPair = !REALS.contains(type);
      Dataset.Source source =
          (element, rank, place, random) -> {
            scalar.put(element, 0, others[random.nextInt(place % 3 == 0 ? 4 : others.length)]);
            if (place % (2 * ranks) == rank || random.nextInt(32) == 0) {
              scalar.putBits(element, 0, -1);
            }
            if (isPair) {
              pair(scalar, element, random);
            }
          };
      for (ReduceOp op :
          isPair
              ? List.of(ReduceOp.MINLOC, ReduceOp.MAXLOC)
              : List.of(ReduceOp.MIN, ReduceOp.MAX, ReduceOp.SUM)) {
        promised(type, op, Rule.NAN_WINS, Promise.NAN_WINS, source);
      }
    }
  }

  /** Adds values whose partial sums do not fit their own type. */
  private void addExtremes() {
    for (DataType type : HALVES) {
      Scalar scalar = Scalar.of(type);
      Dataset.Source source =
          (element, _, place, random) ->
              scalar.put(
                  element,
                  0,
                  place % 4 == 0 ? 60000 : random.nextInt(-1, 2) * 60000 + random.nextInt(4096));
      promised(type, ReduceOp.SUM, Rule.HALVES, Promise.HALVES_ROUND_ONCE, source);
      if (promises.contains(Promise.AVERAGE_DIVIDES_LAST)) {
        promised(type, ReduceOp.AVG, Rule.HALVES, Promise.HALVES_ROUND_ONCE, source);
      }
    }
    for (DataType type : DataType.builtIn()) {
      if (ReduceOp.BAND.supports(type)) {
        Dataset.Source source = Datasets::anyBytes;
        promised(type, ReduceOp.AVG, Rule.AVERAGE, Promise.AVERAGE_DIVIDES_LAST, source);
      } else if (REALS.contains(type) && !HALVES.contains(type)) {
        var source = parts(Scalar.of(type), random -> random.nextInt(1 << 16));
        promised(type, ReduceOp.AVG, Rule.AVERAGE, Promise.AVERAGE_DIVIDES_LAST, source);
      }
    }
  }

  private void promised(
      DataType type, ReduceOp op, Rule rule, Promise promise, Dataset.Source source) {
    numbers.add(new Dataset(type, op, rule, promises.contains(promise), ranks, source));
  }
}
