package mpi;

/** Views the pairs of {@link MPI#LONG_INT}; see {@link MPI#longInt}. */
public final class LongInt extends Struct {
  private static final int INDEX_OFFSET = 8;

  LongInt(Datatype type) {
    super(type);
  }

  @Override
  protected LongInt.Data newData() {
    return new LongInt.Data();
  }

  /** One value and its index. */
  public final class Data extends Struct.Data {
    private Data() {}

    /** Returns the value. */
    public long getValue() {
      return getLong(0);
    }

    /** Sets the value. */
    public void putValue(long v) {
      putLong(0, v);
    }

    /** Returns the index. */
    public int getIndex() {
      return getInt(INDEX_OFFSET);
    }

    /** Sets the index. */
    public void putIndex(int v) {
      putInt(INDEX_OFFSET, v);
    }
  }
}
