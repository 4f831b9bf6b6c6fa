package dev.ucc.mpi.core;

import dev.ucc.DataType;
import java.util.Locale;

/** What a Java array or NIO buffer holds. Bytes are unsigned, as in Open MPI. */
public enum Primitive {
  BYTE(DataType.UINT8),
  BOOLEAN(DataType.UINT8),
  CHAR(DataType.UINT16),
  SHORT(DataType.INT16),
  INT(DataType.INT32),
  LONG(DataType.INT64),
  FLOAT(DataType.FLOAT32),
  DOUBLE(DataType.FLOAT64),

  /** A reference in an array, which layouts count as one byte. */
  OBJECT(DataType.UINT8);

  @SuppressWarnings("ImmutableEnumChecker") // A DataType never changes.
  final DataType core;

  public final int bytes;

  Primitive(DataType core) {
    this.core = core;
    this.bytes = core.byteSize();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
