package dev.ucc.tests.mpi;

import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;

/** A struct with every kind of field, as a message. */
final class Structs extends Cases {
  private static final class Everything extends Struct {
    final int oneByte = addByte();
    final int twoBytes = addByte(2);
    final int oneChar = addChar();
    final int twoChars = addChar(2);
    final int oneShort = addShort();
    final int twoShorts = addShort(2);
    final int oneInt = addInt();
    final int twoInts = addInt(2);
    final int oneLong = addLong();
    final int twoLongs = addLong(2);
    final int oneFloat = addFloat();
    final int twoFloats = addFloat(2);
    final int oneDouble = addDouble();
    final int twoDoubles = addDouble(2);
    final int[] pairs;

    Everything() throws MPIException {
      pairs =
          array(
              addStruct(MPI.int2), addStruct(MPI.int2, 2), addData(MPI.INT2), addData(MPI.INT2, 2));
    }

    @Override
    protected Fields newData() {
      return new Fields();
    }

    final class Fields extends Struct.Data {
      void fill(int value) throws MPIException {
        putByte(oneByte, (byte) value);
        putByte(twoBytes, 1, (byte) value);
        putChar(oneChar, (char) value);
        putChar(twoChars, 1, (char) value);
        putShort(oneShort, (short) value);
        putShort(twoShorts, 1, (short) value);
        putInt(oneInt, value);
        putInt(twoInts, 1, value);
        putLong(oneLong, (long) value);
        putLong(twoLongs, 1, (long) value);
        putFloat(oneFloat, (float) value);
        putFloat(twoFloats, 1, (float) value);
        putDouble(oneDouble, (double) value);
        putDouble(twoDoubles, 1, (double) value);
        for (int pair : pairs) {
          getBuffer(MPI.INT2, pair).putInt(4, value);
        }
      }

      void check(int value) throws MPIException {
        same((byte) value, getByte(oneByte));
        same((byte) value, getByte(twoBytes, 1));
        same((char) value, getChar(oneChar));
        same((char) value, getChar(twoChars, 1));
        same((short) value, getShort(oneShort));
        same((short) value, getShort(twoShorts, 1));
        same(value, getInt(oneInt));
        same(value, getInt(twoInts, 1));
        same((long) value, getLong(oneLong));
        same((long) value, getLong(twoLongs, 1));
        same((float) value, getFloat(oneFloat));
        same((float) value, getFloat(twoFloats, 1));
        same((double) value, getDouble(oneDouble));
        same((double) value, getDouble(twoDoubles, 1));
        for (int pair : pairs) {
          same(value, getBuffer(MPI.INT2, pair).getInt(4));
        }
      }
    }
  }

  Structs(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    Everything struct = new Everything();
    struct.setOffset(256);
    ByteBuffer out = MPI.newByteBuffer(2 * struct.getExtent());
    byte[] in = new byte[out.capacity()];
    struct.<Everything.Fields>getData(out).fill(rank + 1);
    struct.<Everything.Fields>getData(out, 1).fill(rank + 20);
    comm.sendRecv(out, 2, struct.getType(), next, 0, in, 2, struct.getType(), previous, 0);
    struct.<Everything.Fields>getData(in).check(previous + 1);
    Everything.Fields second = struct.getData(in, 1);
    second.check(previous + 20);
    same((byte) (previous + 20), second.getBuffer().get(0));
  }
}
