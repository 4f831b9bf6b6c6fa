package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import org.jspecify.annotations.Nullable;

/** A view of a GPU's buffer as rows that start a fixed number of elements apart. */
public final class DeviceMatrix {
  private final Buffer span;
  private final long rows;
  private final long columns;
  private final long rowStride;

  private DeviceMatrix(Buffer buffer, long offset, long rows, long columns, long rowStride) {
    this.span =
        rows == 0 || columns == 0
            ? buffer.slice(0, 0)
            : buffer.slice(offset, (rows - 1) * rowStride + columns);
    this.rows = rows;
    this.columns = columns;
    this.rowStride = rowStride;
  }

  /** Views the start of a buffer as rows with no gap between them. */
  public static DeviceMatrix of(Buffer buffer, long rows, long columns) {
    return of(buffer, rows, columns, columns);
  }

  /**
   * Views the start of a buffer as rows that start {@code rowStride} elements apart. The buffer may
   * end with the last row's last column.
   */
  public static DeviceMatrix of(Buffer buffer, long rows, long columns, long rowStride) {
    checkOnGpu("DeviceMatrix.of: the buffer", buffer);
    if (rows < 0 || columns < 0) {
      throw new IllegalArgumentException(
          "DeviceMatrix.of: the shape is %d x %d; neither may be negative"
              .formatted(rows, columns));
    } else if (rowStride < columns) {
      throw new IllegalArgumentException(
          "DeviceMatrix.of: the row stride is %d; it must be at least the %d columns"
              .formatted(rowStride, columns));
    } else if (rows > 0
        && columns > 0
        && (columns > buffer.count() || rows - 1 > (buffer.count() - columns) / rowStride)) {
      throw new IllegalArgumentException(
          "DeviceMatrix.of: %d x %d elements with a row stride of %d do not fit in %s"
              .formatted(rows, columns, rowStride, buffer));
    }
    return new DeviceMatrix(buffer, 0, rows, columns, rowStride);
  }

  static void checkOnGpu(String what, @Nullable Buffer buffer) {
    if (buffer == null) {
      throw new IllegalArgumentException(what + " is null");
    } else if (!buffer.memoryType().equals(MemoryType.CUDA)) {
      throw new IllegalArgumentException(
          what + " is in " + buffer.memoryType() + " memory; it must be in cuda memory");
    }
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of elements in a row. */
  public long columns() {
    return columns;
  }

  /** Returns the elements from the start of one row to the start of the next. */
  public long rowStride() {
    return rowStride;
  }

  /** Returns the elements' type. */
  public DataType type() {
    return span.type();
  }

  /** Returns the memory from the first element to the last, with the gaps between rows. */
  public Buffer buffer() {
    return span;
  }

  /** Views {@code count} rows, starting at row {@code first}. */
  public DeviceMatrix sliceRows(long first, long count) {
    checkSlice("sliceRows", first, count, rows);
    return new DeviceMatrix(span, first * rowStride, count, columns, rowStride);
  }

  /** Views {@code count} columns of every row, starting at column {@code first}. */
  public DeviceMatrix sliceColumns(long first, long count) {
    checkSlice("sliceColumns", first, count, columns);
    return new DeviceMatrix(span, first, rows, count, rowStride);
  }

  private static void checkSlice(String operation, long first, long count, long all) {
    if (first < 0 || count < 0 || count > all - first) {
      throw new IllegalArgumentException(
          "%s: %d from %d on are outside this matrix's %d".formatted(operation, count, first, all));
    }
  }

  boolean isEmpty() {
    return span.count() == 0;
  }

  boolean isContiguous() {
    return rows == 1 || rowStride == columns;
  }

  long address() {
    return span.address();
  }

  long rowBytes() {
    return columns * type().byteSize();
  }

  /** Returns the stride in bytes. That of a single row may be any number, so it is not used. */
  long pitchBytes() {
    return rows == 1 ? rowBytes() : rowStride * type().byteSize();
  }

  /** Returns whether a matrix of the same shape and type views the very same elements. */
  boolean coincidesWith(DeviceMatrix other) {
    return address() == other.address() && pitchBytes() == other.pitchBytes();
  }

  /** Returns whether the two share a byte. One may lie in the gaps of the other. */
  boolean overlaps(DeviceMatrix other) {
    if (other.address() < address()) {
      return other.overlaps(this);
    } else if (isEmpty() || other.isEmpty() || other.address() - address() >= span.byteSize()) {
      return false;
    }
    // With equal pitches, the later one's other rows only repeat what its first shows.
    long telling = pitchBytes() == other.pitchBytes() ? 1 : other.rows;
    for (long row = 0; row < telling; row++) {
      long offset = other.address() - address() + row * other.pitchBytes();
      long nextRow = offset / pitchBytes() + (offset % pitchBytes() < rowBytes() ? 0 : 1);
      if (nextRow >= rows) {
        return false;
      } else if (nextRow * pitchBytes() < offset + other.rowBytes()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return type() + "[" + rows + " x " + columns + "]";
  }
}
