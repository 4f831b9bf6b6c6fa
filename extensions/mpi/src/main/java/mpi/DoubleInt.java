package mpi;

/** Views the pairs of {@link MPI#DOUBLE_INT}; see {@link MPI#doubleInt}. */
public final class DoubleInt extends Struct {
  private static final int INDEX_OFFSET = 8;

  DoubleInt(Datatype type) {
    super(type);
  }

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
  }

  /** One value and its index. */
  public final class Data extends Struct.Data {
    private Data() {}

    /** Returns the value. */
    public double getValue() {
      return getDouble(0);
    }

    /** Sets the value. */
    public void putValue(double v) {
      putDouble(0, v);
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
