package dev.ucc;

import java.util.List;

/** Where a buffer's bytes are. All ranks of a call must use the same memory type. */
public final class MemoryType {
  /** Memory that the JVM can read: arrays, native segments and mapped files. */
  public static final MemoryType HOST = new MemoryType(0, "host");

  /** The memory of a CUDA device. */
  public static final MemoryType CUDA = new MemoryType(1, "cuda");

  private static final List<MemoryType> ALL = List.of(HOST, CUDA);

  private final int ordinal;
  private final String name;

  private MemoryType(int ordinal, String name) {
    this.ordinal = ordinal;
    this.name = name;
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static List<MemoryType> all() {
    return ALL;
  }

  /** Returns its place in {@link #all}. Later releases keep it. */
  public int ordinal() {
    return ordinal;
  }

  /** Returns the name that settings use. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return name;
  }
}
