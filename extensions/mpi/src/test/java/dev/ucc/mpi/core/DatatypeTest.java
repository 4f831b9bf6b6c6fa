package dev.ucc.mpi.core;

import static dev.ucc.mpi.core.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;
import org.junit.jupiter.api.Test;

class DatatypeTest {
  private static void assertShape(Datatype type, int... sizeAndBounds) throws MPIException {
    int[] actual = {
      type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()
    };
    assertArrayEquals(sizeAndBounds, actual, type.toString());
  }

  @Test
  void boundsAreInBaseElements() throws MPIException {
    assertShape(MPI.DOUBLE, 1, 0, 1, 0, 1);
    assertShape(MPI.DOUBLE_COMPLEX, 2, 0, 2, 0, 2);
    assertShape(MPI.DOUBLE_INT, 12, 0, 16, 0, 12);
    assertShape(MPI.SHORT_INT, 6, 0, 8, 0, 8);
    assertShape(Datatype.createVector(3, 2, -4, MPI.INT), 6, -8, 10, -8, 10);
    assertShape(Datatype.createHVector(2, 1, 6, MPI.INT), 2, 0, 3, 0, 2);
    assertShape(Datatype.createContiguous(0, MPI.INT), 0, 0, 0, 0, 0);
    Datatype resized = Datatype.createResized(MPI.INT, -4, 12);
    assertShape(Datatype.createContiguous(2, resized), 2, -1, 6, 0, 4);
    Datatype huge = Datatype.createVector(Integer.MAX_VALUE, 2, 3, MPI.INT);
    assertEquals(MPI.UNDEFINED, huge.getSize());
  }

  @Test
  void aShortMessageHasElementsButNoCount() throws MPIException {
    Datatype pairs = Datatype.createContiguous(2, MPI.DOUBLE_INT);
    assertEquals(2, MpiType.layoutOf(pairs).countIn(48));
    assertEquals(MPI.UNDEFINED, MpiType.layoutOf(pairs).countIn(44));
    assertEquals(7, MpiType.layoutOf(pairs).elementsIn(44));
    assertEquals(MPI.UNDEFINED, MpiType.layoutOf(pairs).elementsIn(40));
  }

  @Test
  void misuseIsRefused() throws MPIException {
    assertRefused(MPI.ERR_COUNT, () -> Datatype.createVector(1, -1, 1, MPI.INT));
    assertRefused(MPI.ERR_TYPE, () -> Datatype.createResized(null, 0, 4));
    assertRefused(MPI.ERR_TYPE, () -> Datatype.createIndexed(new int[0], new int[0], null));
    assertRefused(MPI.ERR_ARG, () -> Datatype.createIndexed(new int[2], new int[1], MPI.INT));
    assertRefused(MPI.ERR_TYPE, MPI.INT::free);
    Datatype large = Datatype.createContiguous(Integer.MAX_VALUE, MPI.LONG);
    assertRefused(MPI.ERR_ARG, () -> Datatype.createContiguous(Integer.MAX_VALUE, large));
    assertRefused(MPI.ERR_TYPE, () -> Region.of(new long[1], 0, large, false));
    large.commit();
    assertRefused(MPI.ERR_COUNT, () -> Region.of(new long[1], 1 << 30, large, false));
    large.free();
    assertTrue(large.isNull());
    assertRefused(MPI.ERR_TYPE, large::getSize);
  }

  /** A type beside the plain list of the elements that it names. */
  private record Model(Datatype type, List<Integer> offsets, int lb, int extent) {
    Model blocks(Datatype derived, int[] lengths, int[] starts) {
      List<Integer> all = new ArrayList<>();
      int low = Integer.MAX_VALUE;
      int high = Integer.MIN_VALUE;
      for (int block = 0; block < lengths.length; block++) {
        for (int item = 0; item < lengths[block]; item++) {
          int origin = (starts[block] + item) * extent;
          offsets.forEach(offset -> all.add(origin + offset));
          low = Math.min(low, origin + lb);
          high = Math.max(high, origin + lb + extent);
        }
      }
      return new Model(derived, all, low, high - low);
    }

    Model nest(Random random) throws MPIException {
      int[] lengths = random.ints(1 + random.nextInt(3), 1, 4).toArray();
      int[] starts = random.ints(lengths.length, -4, 6).toArray();
      int stride = starts[0];
      int kind = random.nextInt(3);
      if (kind == 0) {
        return blocks(Datatype.createIndexed(lengths, starts, type), lengths, starts);
      } else if (kind == 1) {
        Datatype resized = Datatype.createResized(type, 4 * stride, 4 * lengths[0]);
        return new Model(resized, offsets, stride, lengths[0]);
      }
      Arrays.fill(lengths, lengths[0]);
      Arrays.setAll(starts, block -> block * stride);
      Datatype vector = Datatype.createVector(lengths.length, lengths[0], stride, type);
      return blocks(vector, lengths, starts);
    }
  }

  @Test
  void nestedTypesMoveExactlyTheElementsThatTheyName() throws MPIException {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Model model = new Model(MPI.INT, List.of(0), 0, 1);
      for (int depth = random.nextInt(3); depth >= 0; depth--) {
        model = model.nest(random);
      }
      assertEquals(model.lb, model.type.getLb());
      assertEquals(model.extent, model.type.getExtent());
      int shift = -model.type.getTrueLb();
      Datatype type = Datatype.createHIndexed(new int[] {2}, new int[] {4 * shift}, model.type);
      type.commit();
      int[] named =
          model.blocks(type, new int[] {2}, new int[1]).offsets.stream()
              .mapToInt(offset -> offset + shift)
              .toArray();
      int[] data = IntStream.rangeClosed(0, IntStream.of(named).max().orElseThrow()).toArray();
      Region source = Region.of(data, 1, type, false);
      source.pack();
      assertArrayEquals(named, source.buffer().segment().toArray(ValueLayout.JAVA_INT));
      assertRefused(MPI.ERR_COUNT, () -> Region.of(new int[data.length - 1], 1, type, false));

      int sent = random.nextInt(named.length + 1);
      int[] received = new int[data.length];
      Arrays.fill(received, -1);
      int[] expected = received.clone();
      IntStream.of(named).limit(sent).forEach(offset -> expected[offset] = offset);
      Region target = Region.of(received, 1, type, true);
      target.buffer().slice(0, sent).copyFrom(source.buffer().slice(0, sent));
      target.unpack(4L * sent);
      assertArrayEquals(expected, received);
    }
  }

  @Test
  void aStructLaysOutItsFieldsAsItsType() throws MPIException {
    class Particle extends Struct {
      final int position = addDouble(2);
      final int id = addInt();

      class Fields extends Struct.Data {
        void set(double y, int number) {
          putDouble(position, 1, y);
          putInt(id, number);
        }
      }

      @Override
      protected Fields newData() {
        return new Fields();
      }
    }
    Particle particle = new Particle();
    assertEquals(24, particle.getExtent());
    ByteBuffer buffer = MPI.newByteBuffer(48);
    particle.<Particle.Fields>getData(buffer, 1).set(2.5, 7);
    Region region = Region.of(buffer, 2, particle.getType(), false);
    region.pack();
    assertEquals(2.5, region.buffer().segment().get(ValueLayout.JAVA_DOUBLE_UNALIGNED, 28));
    assertEquals(7, region.buffer().segment().get(ValueLayout.JAVA_INT, 36));
  }
}
