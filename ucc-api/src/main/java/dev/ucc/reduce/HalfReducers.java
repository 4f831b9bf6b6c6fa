package dev.ucc.reduce;

import dev.ucc.spi.Reducer;

/** The reducers of float16 and bfloat16, which accumulate in float32. */
final class HalfReducers {
  private HalfReducers() {}

  static Reducer float16(String op, Workspace workspace) {
    return create(op, workspace, HalfReducers::fromFloat16, HalfReducers::toFloat16);
  }

  static Reducer bfloat16(String op, Workspace workspace) {
    return create(op, workspace, HalfReducers::fromBfloat16, HalfReducers::toBfloat16);
  }

  private static Reducer create(
      String op,
      Workspace workspace,
      BlockConversion.Loop<short[], float[]> widen,
      BlockConversion.Loop<float[], short[]> round) {
    boolean average = op.equals("avg");
    BlockConversion.Loop<float[], short[]> finish =
        (in, out, count, ranks) -> {
          divide(in, count, average ? ranks : 1);
          round.run(in, out, count, ranks);
        };
    Blocks<short[]> halves = workspace.shorts();
    Blocks<float[]> floats = workspace.floats();
    return new BuiltInReducer(
        Short.BYTES,
        Float.BYTES,
        new BlockConversion<>(halves, Short.BYTES, floats, Float.BYTES, widen),
        FloatReducers.combination(average ? "sum" : op, workspace),
        new BlockConversion<>(floats, Float.BYTES, halves, Short.BYTES, finish));
  }

  private static void divide(float[] values, int count, int ranks) {
    float divisor = (float) ranks;
    for (int i = 0; i < count; i++) {
      values[i] = FloatReducers.canonical(values[i] / divisor);
    }
  }

  private static void fromFloat16(short[] in, float[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.float16ToFloat(in[i]);
    }
  }

  private static void toFloat16(float[] in, short[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.floatToFloat16(in[i]);
    }
  }

  private static void fromBfloat16(short[] in, float[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Halves.bfloat16ToFloat(in[i]);
    }
  }

  private static void toBfloat16(float[] in, short[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Halves.floatToBfloat16(in[i]);
    }
  }
}
