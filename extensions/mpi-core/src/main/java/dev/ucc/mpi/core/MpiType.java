package dev.ucc.mpi.core;

import org.jspecify.annotations.Nullable;

/** What each API's datatype extends: a layout, and whether calls may use it. */
public abstract class MpiType {
  /** Where a type is in its life. */
  protected enum State {
    PREDEFINED,
    COMMITTED,
    UNCOMMITTED,
    NULL
  }

  final TypeMap map;
  final Content content;

  /** Whether any number of items are one run of bytes, which starts at the buffer's start. */
  final boolean plain;

  /** Whether an array that is only moved must hold this type's own primitive. */
  final boolean strict;

  private final TypeLayout layout;
  protected volatile State state;
  protected volatile String name;

  protected MpiType(TypeLayout layout, State state, String name, boolean strict) {
    this.layout = layout;
    map = layout.map;
    content = layout.content;
    plain = map.oneRun && map.first == 0 && map.extent == map.size;
    this.strict = strict;
    this.state = state;
    this.name = name;
  }

  /** Returns a type's layout, unless it is null or freed. */
  protected static TypeLayout layoutOf(@Nullable MpiType type) {
    return live(type).layout;
  }

  /** Returns the type if a call may move data with it. */
  static MpiType usable(@Nullable MpiType type) {
    MpiType live = live(type);
    if (live.state == State.UNCOMMITTED) {
      throw new MpiError(MpiError.ERR_TYPE, "the datatype is not committed; call commit() first");
    }
    return live;
  }

  /** Returns the type unless it is null or freed. */
  static MpiType live(@Nullable MpiType type) {
    if (type == null || type.state == State.NULL) {
      throw new MpiError(MpiError.ERR_TYPE, "the datatype is null, or was freed");
    }
    return type;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "a type derived from " + content.wire() : name;
  }
}
