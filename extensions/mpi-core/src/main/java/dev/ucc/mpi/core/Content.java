package dev.ucc.mpi.core;

import dev.ucc.DataType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a datatype is made of, wherever that lies.
 *
 * @param base the unit of its size and extent, and of the arrays that a user's function gets
 * @param wire what it travels as: the kind of all its numbers, or bytes if they differ. So types of
 *     one signature agree on it.
 * @param operand what a built-in operator sees in it, if it is made of one predefined type
 */
record Content(Primitive base, Primitive wire, @Nullable DataType operand) {
  static final Content BYTES = new Content(Primitive.BYTE, Primitive.BYTE, null);

  /** Returns the core's type for moving this. The core lets int8 match any message. */
  DataType moved() {
    return wire == Primitive.BYTE ? DataType.INT8 : wire.core;
  }

  /** Returns the content of a struct that has this and the other. */
  Content and(Content other) {
    return new Content(
        Primitive.BYTE,
        wire == other.wire ? wire : Primitive.BYTE,
        Objects.equals(operand, other.operand) ? operand : null);
  }

  /** Returns the content as the part of a larger type, in which a pair's padding is a gap. */
  Content nested(TypeMap map) {
    return operand == null || map.size % operand.byteSize() == 0
        ? this
        : new Content(base, wire, null);
  }
}
