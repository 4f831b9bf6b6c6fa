package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import org.jspecify.annotations.Nullable;

/** A call on device memory as a host's transport sees it, once it is staged. */
record OnHost(
    CollectiveKind kind, DataType type, @Nullable ReduceOp op, long bytes, int teamSize, int hosts)
    implements CallShape {

  static OnHost of(CallShape call) {
    return new OnHost(
        call.kind(), call.type(), call.op(), call.bytes(), call.teamSize(), call.hosts());
  }

  @Override
  public MemoryType memoryType() {
    return MemoryType.HOST;
  }
}
