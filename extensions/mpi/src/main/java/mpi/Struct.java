package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of fields in a {@link ByteBuffer} or byte array, with its {@link Datatype}. A subclass
 * adds the fields, each right after the last, and gives access to them through its own {@link
 * Data}. The first use of the type, extent or data fixes the fields.
 */
public abstract class Struct {
  private record Field(Datatype type, int offset, int length) {}

  private final List<Field> fields = new ArrayList<>();
  private int nextOffset;
  private volatile @Nullable Datatype datatype;

  /** For subclasses. */
  public Struct() {}

  Struct(Datatype predefined) {
    datatype = predefined;
  }

  /** Returns a new object of the subclass's own {@link Data}. */
  protected abstract Data newData();

  /** Returns the bytes from one record to the next. */
  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  /** Returns the committed type of one record. */
  public final Datatype getType() throws MPIException {
    Datatype type = datatype;
    if (type == null) {
      type =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
      type.commit();
      datatype = type;
    }
    return type;
  }

  /** Views a buffer's first record. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // Open MPI's signature, here and below.
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** Views a buffer's record at an index. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return dataAt(buffer, Math.multiplyExact(index, getExtent()));
  }

  /** Views an array's first record. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** Views an array's record at an index. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
  }

  /** Leaves a gap, so that the next field starts at this byte. */
  public final Struct setOffset(int offset) {
    checkOpen();
    if (offset < nextOffset) {
      throw new IllegalArgumentException(
          "setOffset: %d is within the fields, which end at %d".formatted(offset, nextOffset));
    }
    nextOffset = offset;
    return this;
  }

  /** Adds a byte, and returns its offset. */
  public final int addByte() {
    return addByte(1);
  }

  /** Adds an array of bytes, and returns its offset. */
  public final int addByte(int length) {
    return add(MPI.BYTE, length);
  }

  /** Adds a char, and returns its offset. */
  public final int addChar() {
    return addChar(1);
  }

  /** Adds an array of chars, and returns its offset. */
  public final int addChar(int length) {
    return add(MPI.CHAR, length);
  }

  /** Adds a short, and returns its offset. */
  public final int addShort() {
    return addShort(1);
  }

  /** Adds an array of shorts, and returns its offset. */
  public final int addShort(int length) {
    return add(MPI.SHORT, length);
  }

  /** Adds an int, and returns its offset. */
  public final int addInt() {
    return addInt(1);
  }

  /** Adds an array of ints, and returns its offset. */
  public final int addInt(int length) {
    return add(MPI.INT, length);
  }

  /** Adds a long, and returns its offset. */
  public final int addLong() {
    return addLong(1);
  }

  /** Adds an array of longs, and returns its offset. */
  public final int addLong(int length) {
    return add(MPI.LONG, length);
  }

  /** Adds a float, and returns its offset. */
  public final int addFloat() {
    return addFloat(1);
  }

  /** Adds an array of floats, and returns its offset. */
  public final int addFloat(int length) {
    return add(MPI.FLOAT, length);
  }

  /** Adds a double, and returns its offset. */
  public final int addDouble() {
    return addDouble(1);
  }

  /** Adds an array of doubles, and returns its offset. */
  public final int addDouble(int length) {
    return add(MPI.DOUBLE, length);
  }

  /** Adds another struct, and returns its offset. */
  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  /** Adds an array of another struct, and returns its offset. */
  public final int addStruct(Struct struct, int length) throws MPIException {
    return add(struct.getType(), length);
  }

  /** Adds an item of any type, and returns its offset. */
  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /** Adds an array of any type, and returns its offset. */
  public final int addData(Datatype type, int length) throws MPIException {
    return add(Datatype.createContiguous(1, type), length);
  }

  private int add(Datatype type, int length) {
    checkOpen();
    if (length < 0) {
      throw new IllegalArgumentException(
          "a field's length is " + length + "; it must be 0 or more");
    }
    int offset = nextOffset;
    nextOffset = Math.toIntExact(offset + Math.multiplyExact(type.extentBytes(), length));
    fields.add(new Field(type, offset, length));
    return offset;
  }

  private void checkOpen() {
    if (datatype != null) {
      throw new IllegalStateException("this struct is in use, so its fields are fixed");
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  /**
   * A view of one record, in its buffer's byte order. A {@code field} is the offset that adding it
   * returned, and an {@code index} counts within an array field.
   */
  public abstract class Data {
    private @Nullable ByteBuffer buffer;
    private int offset;

    /** For subclasses. */
    public Data() {}

    /** Returns a buffer that starts at this record. */
    public final ByteBuffer getBuffer() {
      return offset == 0 ? view() : MPI.slice(view(), offset);
    }

    /** Returns a buffer that starts at a field. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return MPI.slice(view(), at(field, 0, 0));
    }

    /** Returns a buffer that starts at an item of an array field. */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return MPI.slice(view(), at(field, index, type.extentBytes()));
    }

    /** Views a field that is a struct. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /** Views one struct of an array field. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct inner = struct;
      Datatype type = inner.datatype;
      if (type == null) {
        throw new IllegalArgumentException("getData: that struct was not added to this one");
      }
      return inner.dataAt(view(), at(field, index, type.extentBytes()));
    }

    /** Reads a byte field. */
    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    /** Reads an item of a field of bytes. */
    protected final byte getByte(int field, int index) {
      return view().get(at(field, index, Byte.BYTES));
    }

    /** Writes a byte field. */
    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    /** Writes an item of a field of bytes. */
    protected final void putByte(int field, int index, byte v) {
      view().put(at(field, index, Byte.BYTES), v);
    }

    /** Reads a char field. */
    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    /** Reads an item of a field of chars. */
    protected final char getChar(int field, int index) {
      return view().getChar(at(field, index, Character.BYTES));
    }

    /** Writes a char field. */
    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    /** Writes an item of a field of chars. */
    protected final void putChar(int field, int index, char v) {
      view().putChar(at(field, index, Character.BYTES), v);
    }

    /** Reads a short field. */
    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    /** Reads an item of a field of shorts. */
    protected final short getShort(int field, int index) {
      return view().getShort(at(field, index, Short.BYTES));
    }

    /** Writes a short field. */
    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    /** Writes an item of a field of shorts. */
    protected final void putShort(int field, int index, short v) {
      view().putShort(at(field, index, Short.BYTES), v);
    }

    /** Reads an int field. */
    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    /** Reads an item of a field of ints. */
    protected final int getInt(int field, int index) {
      return view().getInt(at(field, index, Integer.BYTES));
    }

    /** Writes an int field. */
    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    /** Writes an item of a field of ints. */
    protected final void putInt(int field, int index, int v) {
      view().putInt(at(field, index, Integer.BYTES), v);
    }

    /** Reads a long field. */
    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    /** Reads an item of a field of longs. */
    protected final long getLong(int field, int index) {
      return view().getLong(at(field, index, Long.BYTES));
    }

    /** Writes a long field. */
    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    /** Writes an item of a field of longs. */
    protected final void putLong(int field, int index, long v) {
      view().putLong(at(field, index, Long.BYTES), v);
    }

    /** Reads a float field. */
    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    /** Reads an item of a field of floats. */
    protected final float getFloat(int field, int index) {
      return view().getFloat(at(field, index, Float.BYTES));
    }

    /** Writes a float field. */
    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    /** Writes an item of a field of floats. */
    protected final void putFloat(int field, int index, float v) {
      view().putFloat(at(field, index, Float.BYTES), v);
    }

    /** Reads a double field. */
    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    /** Reads an item of a field of doubles. */
    protected final double getDouble(int field, int index) {
      return view().getDouble(at(field, index, Double.BYTES));
    }

    /** Writes a double field. */
    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    /** Writes an item of a field of doubles. */
    protected final void putDouble(int field, int index, double v) {
      view().putDouble(at(field, index, Double.BYTES), v);
    }

    private int at(int field, int index, long itemBytes) {
      return Math.toIntExact(index * itemBytes + field + offset);
    }

    private ByteBuffer view() {
      if (buffer == null) {
        throw new IllegalStateException(
            "this record has no buffer; get it with getData of "
                + Struct.this.getClass().getName());
      }
      return buffer;
    }
  }
}
