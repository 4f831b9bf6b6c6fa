package dev.ucc.kit.cases;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.lang.foreign.MemorySegment;

/** A user's types and operators. The sizes divide no slot, and the largest exceeds a small one. */
final class UserTypes {
  static final DataType TRIPLE = DataType.of("triple", 3);
  static final DataType ROW = DataType.of("row", 14);
  static final DataType PAGE = DataType.of("page", 9002);

  static final ReduceOp ADD_BYTES = ReduceOp.of("add_bytes", true, UserTypes::addBytes);

  /** Takes each two bytes as the map {@code x -> a x + b}, and composes them. */
  static final ReduceOp COMPOSE = ReduceOp.of("compose", false, UserTypes::compose);

  private UserTypes() {}

  private static void addBytes(Buffer left, Buffer right) {
    byte[] first = left.segment().toArray(JAVA_BYTE);
    byte[] second = right.segment().toArray(JAVA_BYTE);
    for (int i = 0; i < first.length; i++) {
      second[i] += first[i];
    }
    right.segment().copyFrom(MemorySegment.ofArray(second));
  }

  private static void compose(Buffer left, Buffer right) {
    byte[] inner = left.segment().toArray(JAVA_BYTE);
    byte[] outer = right.segment().toArray(JAVA_BYTE);
    for (int i = 0; i < inner.length; i += 2) {
      outer[i + 1] = (byte) (outer[i] * inner[i + 1] + outer[i + 1]);
      outer[i] = (byte) (outer[i] * inner[i]);
    }
    right.segment().copyFrom(MemorySegment.ofArray(outer));
  }
}
