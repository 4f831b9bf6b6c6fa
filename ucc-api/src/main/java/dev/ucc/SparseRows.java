package dev.ucc;

/**
 * Some rows of a table whose other rows are zero, such as the gradient of an embedding.
 *
 * <p>It is a view of its indices and values, and copies neither.
 */
public final class SparseRows {
  private final long[] indices;
  private final Buffer values;
  private final int width;

  /**
   * Takes the rows' indices, in any order, and their values, one row after another in host memory.
   * Rows with the same index add up.
   */
  public SparseRows(long[] indices, Buffer values, int width) {
    this.indices = Nulls.given(indices, "SparseRows: the array of indices");
    this.values = Nulls.given(values, "SparseRows: the buffer of values");
    this.width = width;
    if (width < 1) {
      throw new IllegalArgumentException(
          "SparseRows: the width is " + width + "; a row needs at least 1 element");
    } else if (values.count() != (long) indices.length * width) {
      throw new IllegalArgumentException(
          "SparseRows: %d rows of %d need %d values, but there are %d"
              .formatted(indices.length, width, (long) indices.length * width, values.count()));
    } else if (!values.memoryType().equals(MemoryType.HOST)) {
      throw new IllegalArgumentException("SparseRows: " + values + " must be in host memory");
    }
  }

  /** Returns the rows' indices in the table. */
  public long[] indices() {
    return indices;
  }

  /** Returns the values of all rows. */
  public Buffer values() {
    return values;
  }

  /** Returns the number of elements in a row. */
  public int width() {
    return width;
  }

  /** Views the values of the row whose index is {@code indices()[position]}. */
  public Buffer row(int position) {
    return values.slice((long) position * width, width);
  }

  @Override
  public String toString() {
    return indices.length + " rows of " + values.type() + "[" + width + "]";
  }
}
