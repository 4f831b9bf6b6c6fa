package dev.ucc.reduce;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The reducers of one context. They share scratch memory, so call this class and its reducers with
 * the progress lock held.
 */
public final class Reducers {
  private static final String VECTOR_MODULE = "jdk.incubator.vector";
  private static final int OPS = ReduceOp.builtIn().size();

  /** Vector kernels save about as much time on so many bytes as it takes to compile them. */
  private static final long WARM_UP_BYTES = 2560L << 20;

  private final Workspace workspace;
  private final @Nullable Reducer[] builtIn = new Reducer[DataType.builtIn().size() * OPS];

  /** Loads no kernel and reserves no memory yet. */
  public Reducers() {
    this(whyNoVectorApi() == null, WARM_UP_BYTES, System::nanoTime);
  }

  Reducers(boolean hasVectorApi, long warmUpBytes, LongSupplier clock) {
    this.workspace = new Workspace(hasVectorApi, warmUpBytes, clock);
  }

  /**
   * Returns the reducer of a type and an operator. A user's operator is not retained.
   *
   * @throws IllegalArgumentException if the operator does not support the type
   */
  public Reducer get(DataType type, ReduceOp op) {
    Reducer known = (type.ordinal() | op.ordinal()) < 0 ? null : builtIn[place(type, op)];
    return known != null ? known : make(type, op);
  }

  private static int place(DataType type, ReduceOp op) {
    return type.ordinal() * OPS + op.ordinal();
  }

  private Reducer make(DataType type, ReduceOp op) {
    if (!op.supports(type)) {
      throw new IllegalArgumentException(
          "%s does not apply to %s; it takes %s"
              .formatted(op, type, DataType.builtIn().stream().filter(op::supports).toList()));
    }
    if (op.combiner().isPresent()) {
      return new UserReducer(type, op.combiner().get(), workspace);
    }
    Reducer made = create(type, op.name());
    builtIn[place(type, op)] = made;
    return made;
  }

  /** Says which kernels this JVM runs, and how to get faster ones. */
  public static String describe() {
    String reason = whyNoVectorApi();
    if (reason == null && !Vectors.inHardware()) {
      reason = "this JVM uses no vector registers";
    }
    return reason == null
        ? "Vector API, " + Vectors.BYTES * Byte.SIZE + " bits"
        : "array loops; the Vector API is off: " + reason;
  }

  private static @Nullable String whyNoVectorApi() {
    Module vectors = ModuleLayer.boot().findModule(VECTOR_MODULE).orElse(null);
    if (vectors == null || !Reducers.class.getModule().canRead(vectors)) {
      return "--add-modules=" + VECTOR_MODULE + " turns it on";
    }
    // Only an optimising compiler turns vectors into instructions; without one they are objects.
    String mode = System.getProperty("java.vm.info", "");
    return mode.contains("emulated-client") || mode.contains("interpreted")
        ? "it needs the C2 compiler, which -Xint and -XX:TieredStopAtLevel=1 turn off"
        : null;
  }

  private Reducer create(DataType type, String op) {
    boolean unsigned = type.name().startsWith("uint");
    return switch (type.name()) {
      case "int8", "uint8" -> ByteReducers.create(op, unsigned, workspace);
      case "int16", "uint16" -> ShortReducers.create(op, unsigned, workspace);
      case "int32", "uint32" -> IntReducers.create(op, unsigned, workspace);
      case "int64", "uint64" -> LongReducers.create(op, unsigned, workspace);
      case "float16" -> HalfReducers.float16(op, workspace);
      case "bfloat16" -> HalfReducers.bfloat16(op, workspace);
      case "float32" -> FloatReducers.real(op, workspace);
      case "float64" -> DoubleReducers.real(op, workspace);
      case "float32_complex" -> FloatReducers.complex(op, workspace);
      case "float64_complex" -> DoubleReducers.complex(op, workspace);
      case "int16_index" -> ShortPairReducers.create(op, workspace);
      case "int32_index" -> IntPairReducers.create(op, workspace);
      case "int64_index" -> LongPairReducers.create(op, workspace);
      case "float32_index" -> FloatPairReducers.create(op, workspace);
      case "float64_index" -> DoublePairReducers.create(op, workspace);
      default -> throw new AssertionError(type);
    };
  }
}
