package dev.ucc.reduce;

import dev.ucc.spi.Reducer;

/** The reducers of float16 and bfloat16, which accumulate in float32. */
final class HalfReducers {
  private HalfReducers() {}

  /** C2 vectorises these loops with the processor's own conversions, which the Vector API lacks. */
  static Reducer float16(String op, Workspace workspace) {
    BlockConversion.Loop<float[], short[]> round = Halves.toFloat16(workspace.floats().second());
    return create(
        op, widening(Halves::fromFloat16, workspace), finishing(op, round, workspace), workspace);
  }

  static Reducer bfloat16(String op, Workspace workspace) {
    return create(
        op,
        new DirectConversion(
            Kernels.vectorConversion(Lane.BFLOAT16, "widen", workspace),
            widening(Halves::fromBfloat16, workspace)),
        new DirectConversion(
            Kernels.vectorConversion(
                Lane.BFLOAT16, op.equals("avg") ? "average" : "round", workspace),
            finishing(op, Halves::toBfloat16, workspace)),
        workspace);
  }

  private static Reducer create(
      String op, Conversion widen, Conversion finish, Workspace workspace) {
    Combination combine = FloatReducers.combination(op.equals("avg") ? "sum" : op, workspace);
    return new BuiltInReducer(Short.BYTES, Float.BYTES, widen, combine, finish);
  }

  private static BlockConversion<?, ?> widening(
      BlockConversion.Loop<short[], float[]> loop, Workspace workspace) {
    return new BlockConversion<>(
        workspace.shorts(), Short.BYTES, workspace.floats(), Float.BYTES, loop);
  }

  private static BlockConversion<?, ?> finishing(
      String op, BlockConversion.Loop<float[], short[]> round, Workspace workspace) {
    BlockConversion.Loop<float[], short[]> average =
        (in, out, count, ranks) -> {
          FloatReducers.divide(in, in, count, ranks);
          round.run(in, out, count, ranks);
        };
    return new BlockConversion<>(
        workspace.floats(),
        Float.BYTES,
        workspace.shorts(),
        Short.BYTES,
        op.equals("avg") ? average : round);
  }
}
