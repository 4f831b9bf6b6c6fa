package dev.ucc.mpi.core;

import static dev.ucc.mpi.core.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

class RegionTest {
  @Test
  void contiguousDataIsViewedWhateverThePositionAndLimit() throws MPIException {
    int[] array = new int[4];
    IntBuffer slice = MPI.slice(array, 1).position(1).limit(2);
    Region.of(slice, 3, MPI.INT, true).buffer().copyFrom(Buffer.of(new int[] {1, 2, 3}));
    assertArrayEquals(new int[] {0, 1, 2, 3}, array);
    assertEquals(1, slice.position());
    Region readOnly = Region.of(slice.asReadOnlyBuffer(), 2, MPI.INT, false);
    assertArrayEquals(new int[] {1, 2}, readOnly.buffer().segment().toArray(JAVA_INT));
    assertEquals(2, Region.of(ByteBuffer.allocate(17), 2, MPI.DOUBLE, true).buffer().count());
    assertEquals(4, Region.of(array, 2, MPI.INT2, true).buffer().count());
    assertEquals(0, Region.of(null, 0, MPI.INT, true).buffer().count());
    Region text = Region.of(CharBuffer.wrap("abc"), 2, MPI.CHAR, false);
    assertArrayEquals(new char[] {'a', 'b'}, text.buffer().segment().toArray(JAVA_CHAR));
  }

  @Test
  void badArgumentsGetTheirClass() {
    int[] ints = new int[2];
    assertRefused(MPI.ERR_COUNT, () -> Region.of(ints, 3, MPI.INT, false));
    assertRefused(MPI.ERR_COUNT, () -> Region.of(ints, -1, MPI.INT, false));
    assertRefused(MPI.ERR_COUNT, () -> Region.of(ints, 1L << 62, MPI.INT, false));
    assertRefused(MPI.ERR_COUNT, () -> Region.of(new boolean[1], 2, MPI.BOOLEAN, false));
    assertRefused(MPI.ERR_TYPE, () -> Region.reduced(ints, 1, MPI.FLOAT, MPI.SUM, false));
    assertRefused(MPI.ERR_TYPE, () -> Region.of(ints, 1, MPI.DATATYPE_NULL, false));
    assertRefused(MPI.ERR_BUFFER, () -> Region.of(null, 1, MPI.INT, false));
    assertRefused(MPI.ERR_BUFFER, () -> Region.of(new int[1][1], 1, MPI.INT, false));
    IntBuffer readOnly = IntBuffer.wrap(ints).asReadOnlyBuffer();
    assertRefused(MPI.ERR_BUFFER, () -> Region.of(readOnly, 1, MPI.INT, true));
    int[] ones = {1, 1};
    assertRefused(MPI.ERR_ARG, () -> Partition.of(ints, ones, new int[1], MPI.INT, 2, true));
    assertRefused(
        MPI.ERR_COUNT, () -> Partition.of(ints, ones, new int[] {0, 2}, MPI.INT, 2, true));
    assertRefused(
        MPI.ERR_BUFFER, () -> Partition.of(ints, ones, new int[] {0, -1}, MPI.INT, 2, true));
  }

  @Test
  void booleansTravelAsBytesAndKeepTheirGaps() throws MPIException {
    Datatype alternate = Datatype.createVector(2, 1, 2, MPI.BOOLEAN);
    alternate.commit();
    boolean[] flags = {true, true, false};
    Region region = Region.of(flags, 1, alternate, true);
    region.pack();
    assertArrayEquals(new byte[] {1, 0}, region.buffer().segment().toArray(JAVA_BYTE));
    region.buffer().segment().copyFrom(Buffer.of(new byte[] {0, 2}).segment());
    region.unpack();
    assertArrayEquals(new boolean[] {false, true, true}, flags);
  }

  @Test
  void blocksOfResizedColumnsInterleave() throws MPIException {
    Datatype column = Datatype.createResized(Datatype.createVector(2, 1, 3, MPI.INT), 0, 4);
    column.commit();
    int[] matrix = {9, 9, 9, 9, 9, 9};
    int[] counts = {1, 0, 1};
    Partition columns = Partition.of(matrix, counts, new int[] {2, 77, 0}, column, 3, true);
    columns.block(0).copyFrom(Buffer.of(new int[] {1, 2}));
    columns.block(2).copyFrom(Buffer.of(new int[] {3, 4}));
    columns.unpack();
    assertArrayEquals(new int[] {3, 9, 1, 4, 9, 2}, matrix);

    Partition plain = Partition.of(matrix, counts, new int[] {4, 77, 1}, MPI.INT, 3, true);
    plain.block(0).copyFrom(Buffer.of(new int[] {6}));
    plain.block(2).copyFrom(Buffer.of(new int[] {5}));
    assertArrayEquals(new int[] {3, 5, 1, 4, 6, 2}, matrix);
  }
}
