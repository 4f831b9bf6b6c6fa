package mpi;

/** Views the pairs of {@link MPI#SHORT_INT}; see {@link MPI#shortInt}. */
public final class ShortInt extends Struct {
  private static final int INDEX_OFFSET = 4;

  ShortInt(Datatype type) {
    super(type);
  }

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** One value and its index. */
  public final class Data extends Struct.Data {
    private Data() {}

    /** Returns the value. */
    public short getValue() {
      return getShort(0);
    }

    /** Sets the value. */
    public void putValue(short v) {
      putShort(0, v);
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
