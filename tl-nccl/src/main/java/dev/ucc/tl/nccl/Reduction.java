package dev.ucc.tl.nccl;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type and an operator in NCCL's numbers.
 *
 * @param elementBytes the size of NCCL's type, which is half of a complex number
 */
record Reduction(int type, int op, int elementBytes) {
  /** In the order of {@code ncclDataType_t}. */
  private static final List<DataType> TYPES =
      List.of(
          DataType.INT8,
          DataType.UINT8,
          DataType.INT32,
          DataType.UINT32,
          DataType.INT64,
          DataType.UINT64,
          DataType.FLOAT16,
          DataType.FLOAT32,
          DataType.FLOAT64,
          DataType.BFLOAT16);

  /** In the order of {@code ncclRedOp_t}. */
  private static final List<ReduceOp> OPS =
      List.of(ReduceOp.SUM, ReduceOp.PROD, ReduceOp.MAX, ReduceOp.MIN, ReduceOp.AVG);

  /** The codes of NCCL's integer types are below this. */
  private static final int FIRST_REAL = TYPES.indexOf(DataType.FLOAT16);

  /** Returns null if NCCL lacks it. Its average of integers overflows, and so does not count. */
  static @Nullable Reduction of(DataType type, ReduceOp op) {
    DataType part = op.equals(ReduceOp.SUM) || op.equals(ReduceOp.AVG) ? partOf(type) : type;
    int typeCode = TYPES.indexOf(part);
    int opCode = OPS.indexOf(op);
    if (typeCode < 0 || opCode < 0 || (op.equals(ReduceOp.AVG) && typeCode < FIRST_REAL)) {
      return null;
    }
    return new Reduction(typeCode, opCode, part.byteSize());
  }

  private static DataType partOf(DataType type) {
    if (type.equals(DataType.FLOAT32_COMPLEX)) {
      return DataType.FLOAT32;
    }
    return type.equals(DataType.FLOAT64_COMPLEX) ? DataType.FLOAT64 : type;
  }

  long count(long bytes) {
    return bytes / elementBytes;
  }
}
