package dev.ucc.reduce;

import dev.ucc.spi.Reducer;
import org.jspecify.annotations.Nullable;

/** The reducers of float16 and bfloat16, which accumulate in float32. */
final class HalfReducers {
  private HalfReducers() {}

  static Reducer float16(String op, Workspace workspace) {
    boolean average = op.equals("avg");
    HalfSum sum = null;
    if (average || op.equals("sum")) {
      HalfSum.Loops loops = new Float16Loops(average, workspace);
      sum = new HalfSum(loops.pair(), loops);
    }
    return create(
        op,
        new BlockConversion<>(
            workspace.shorts(), Short.BYTES, workspace.floats(), Float.BYTES, Float16Loops::widen),
        Float16Loops.rounding(average, workspace.floats(), workspace.shorts()),
        sum,
        workspace);
  }

  static Reducer bfloat16(String op, Workspace workspace) {
    boolean average = op.equals("avg");
    HalfSum sum = null;
    if (average || op.equals("sum")) {
      HalfSum.Loops loops = new Bfloat16Loops(average, workspace);
      // Beyond two operands, the vector kernels of the single steps beat these loops.
      sum =
          new HalfSum(
              DirectCombination.of(KernelType.BFLOAT16, op, loops.pair(), workspace),
              workspace.hasVectorApi() ? null : loops);
    }
    return create(
        op,
        new DirectConversion(
            Kernels.vectorConversion(KernelType.BFLOAT16, "widen", workspace),
            Bfloat16Conversions.widening(workspace.ints(), workspace.longs())),
        new DirectConversion(
            Kernels.vectorConversion(KernelType.BFLOAT16, average ? "average" : "round", workspace),
            average
                ? Bfloat16Conversions.averaging(workspace)
                : Bfloat16Conversions.rounding(workspace.longs(), workspace.ints())),
        sum,
        workspace);
  }

  private static Reducer create(
      String op, Conversion widen, Conversion finish, @Nullable HalfSum sum, Workspace workspace) {
    Combination combine = FloatReducers.combination(op.equals("avg") ? "sum" : op, workspace);
    return new BuiltInReducer(Short.BYTES, Float.BYTES, widen, combine, finish, sum);
  }
}
