package mpi;

/** Views the pairs of {@link MPI#INT2}; see {@link MPI#int2}. */
public final class Int2 extends Struct {
  private static final int INDEX_OFFSET = 4;

  Int2(Datatype type) {
    super(type);
  }

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** One value and its index. */
  public final class Data extends Struct.Data {
    private Data() {}

    /** Returns the value. */
    public int getValue() {
      return getInt(0);
    }

    /** Sets the value. */
    public void putValue(int v) {
      putInt(0, v);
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
