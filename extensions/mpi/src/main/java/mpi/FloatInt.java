package mpi;

/** Views the pairs of {@link MPI#FLOAT_INT}; see {@link MPI#floatInt}. */
public final class FloatInt extends Struct {
  private static final int INDEX_OFFSET = 4;

  FloatInt(Datatype type) {
    super(type);
  }

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** One value and its index. */
  public final class Data extends Struct.Data {
    private Data() {}

    /** Returns the value. */
    public float getValue() {
      return getFloat(0);
    }

    /** Sets the value. */
    public void putValue(float v) {
      putFloat(0, v);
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
