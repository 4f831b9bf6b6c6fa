package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.util.Map;

/**
 * The kernels that add equally spaced arrays, first to last, with a thread for each element. They
 * are PTX, which the driver compiles for any GPU.
 */
enum SumKernel {
  INT8(1, "ld.u8 %next, [%at];", "add.u32", "st.u8 [%to], %sum;"),
  INT16(2, "ld.u16 %next, [%at];", "add.u32", "st.u16 [%to], %sum;"),
  INT32(4, "ld.u32 %next, [%at];", "add.u32", "st.u32 [%to], %sum;"),
  INT64(8, "ld.u64 %next, [%at];", "add.u64", "st.u64 [%to], %sum;"),
  FLOAT32(4, "ld.f32 %next, [%at];", "add.rn.f32", "st.f32 [%to], %sum;"),
  FLOAT64(8, "ld.f64 %next, [%at];", "add.rn.f64", "st.f64 [%to], %sum;"),
  FLOAT16(
      2,
      "ld.b16 %half, [%at]; cvt.f32.f16 %next, %half;",
      "add.rn.f32",
      "cvt.rn.f16.f32 %half, %sum; st.b16 [%to], %half;"),
  /** It rounds to the nearest even by integer arithmetic, since older GPUs have no bfloat16. */
  BFLOAT16(
      2,
      "ld.u16 %next, [%at]; shl.b32 %next, %next, 16;",
      "add.rn.f32",
      """
      shr.u32 %next, %sum, 16;
      and.b32 %next, %next, 1;
      add.u32 %next, %next, 0x7FFF;
      add.u32 %next, %next, %sum;
      shr.u32 %next, %next, 16;
      setp.nan.f32 %test, %sum, %sum;
      @%test mov.b32 %next, 0x7FC0;
      st.u16 [%to], %next;
      """);

  static final String ENTRY = "sum";

  private static final String TEMPLATE =
      """
      .version 6.0
      .target sm_50
      .address_size 64
      .visible .entry sum(.param .u64 output, .param .u64 bytes, .param .u64 first,
                          .param .u64 stride, .param .u64 end)
      {
        .reg .pred %test;
        .reg .b16 %half;
        .reg .b32 %block, %width, %index;
        .reg .b64 %offset, %limit, %step, %at, %to;
        .reg .b$BITS %sum, %next;
        mov.u32 %block, %ctaid.x;
        mov.u32 %width, %ntid.x;
        mov.u32 %index, %tid.x;
        mad.lo.u32 %index, %block, %width, %index;
        mul.wide.u32 %offset, %index, $SIZE;
        ld.param.u64 %limit, [bytes];
        setp.ge.u64 %test, %offset, %limit;
        @%test bra DONE;
        ld.param.u64 %to, [output];
        ld.param.u64 %at, [first];
        ld.param.u64 %step, [stride];
        ld.param.u64 %limit, [end];
        add.u64 %to, %to, %offset;
        add.u64 %at, %at, %offset;
        $LOAD
        mov.b$BITS %sum, %next;
      NEXT:
        add.u64 %at, %at, %step;
        setp.ge.u64 %test, %at, %limit;
        @%test bra STORE;
        $LOAD
        $ADD %sum, %sum, %next;
        bra NEXT;
      STORE:
        $STORE
      DONE:
        ret;
      }
      """;

  private static final Map<DataType, SumKernel> BY_TYPE =
      Map.ofEntries(
          Map.entry(DataType.INT8, INT8),
          Map.entry(DataType.UINT8, INT8),
          Map.entry(DataType.INT16, INT16),
          Map.entry(DataType.UINT16, INT16),
          Map.entry(DataType.INT32, INT32),
          Map.entry(DataType.UINT32, INT32),
          Map.entry(DataType.INT64, INT64),
          Map.entry(DataType.UINT64, INT64),
          Map.entry(DataType.FLOAT16, FLOAT16),
          Map.entry(DataType.BFLOAT16, BFLOAT16),
          Map.entry(DataType.FLOAT32, FLOAT32),
          Map.entry(DataType.FLOAT32_COMPLEX, FLOAT32),
          Map.entry(DataType.FLOAT64, FLOAT64),
          Map.entry(DataType.FLOAT64_COMPLEX, FLOAT64));

  final int elementBytes;
  private final String load;
  private final String add;
  private final String store;

  SumKernel(int elementBytes, String load, String add, String store) {
    this.elementBytes = elementBytes;
    this.load = load;
    this.add = add;
    this.store = store;
  }

  /** Returns the kernel that can write a sum to a buffer, or throws. */
  static SumKernel forOutput(Buffer output) {
    SumKernel kernel = BY_TYPE.get(output.type());
    if (kernel == null) {
      throw new IllegalArgumentException(
          "the type is " + output.type() + "; it must be an integer, real or complex one");
    } else if (output.address() % kernel.elementBytes != 0) {
      throw new IllegalArgumentException(
          "the output's address must be a multiple of " + kernel.elementBytes);
    }
    return kernel;
  }

  String ptx() {
    return TEMPLATE
        .replace("$BITS", elementBytes == Long.BYTES ? "64" : "32")
        .replace("$SIZE", Integer.toString(elementBytes))
        .replace("$LOAD", load)
        .replace("$ADD", add)
        .replace("$STORE", store);
  }
}
