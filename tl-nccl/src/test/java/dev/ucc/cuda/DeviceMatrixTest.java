package dev.ucc.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A view is only arithmetic, so none of this needs a driver. */
class DeviceMatrixTest {
  private static final Buffer MEMORY = Buffer.ofDevice(MemoryType.CUDA, 64, DataType.INT16, 40);

  @Test
  void slicesKeepTheStrideAndEndWithTheirLastElement() {
    DeviceMatrix part = DeviceMatrix.of(MEMORY, 4, 7, 11).sliceRows(1, 3).sliceColumns(2, 5);
    assertEquals(List.of(3L, 5L, 11L), List.of(part.rows(), part.columns(), part.rowStride()));
    assertEquals(64 + 2 * (11 + 2), part.buffer().address());
    assertEquals(2 * 11 + 5, part.buffer().count());
    assertEquals(0, part.sliceRows(3, 0).buffer().count());
    assertEquals(0, part.sliceColumns(5, 0).sliceRows(1, 2).buffer().count());
  }

  @Test
  void overlapIsExactForEverySmallPair() {
    List<DeviceMatrix> all = new ArrayList<>();
    for (int offset = 0; offset < 8; offset++) {
      for (int shape = 0; shape < 4 * 4 * 4; shape++) {
        int columns = shape / 4 % 4;
        all.add(
            DeviceMatrix.of(MEMORY.slice(offset, 30), shape % 4, columns, columns + shape / 16));
      }
    }
    List<BitSet> elements = all.stream().map(DeviceMatrixTest::elements).toList();
    for (int i = 0; i < all.size(); i++) {
      for (int j = 0; j < all.size(); j++) {
        assertEquals(elements.get(i).intersects(elements.get(j)), all.get(i).overlaps(all.get(j)));
      }
    }
  }

  private static BitSet elements(DeviceMatrix matrix) {
    BitSet set = new BitSet();
    for (int row = 0; row < matrix.rows(); row++) {
      int first = (int) (matrix.address() / 2 + row * matrix.rowStride());
      set.set(first, first + (int) matrix.columns());
    }
    return set;
  }

  @Test
  void badShapesAreExplained() {
    assertRefused("is null", () -> DeviceMatrix.of(null, 1, 1));
    assertRefused("in host memory", () -> DeviceMatrix.of(Buffer.of(new int[1]), 1, 1));
    assertRefused("-1 x 2", () -> DeviceMatrix.of(MEMORY, -1, 2));
    assertRefused("at least the 3 columns", () -> DeviceMatrix.of(MEMORY, 2, 3, 2));
    assertRefused("do not fit in int16[40]", () -> DeviceMatrix.of(MEMORY, 4, 8, 11));
    assertRefused("do not fit", () -> DeviceMatrix.of(MEMORY, 1, 41));
    assertRefused("do not fit", () -> DeviceMatrix.of(MEMORY, 5, 1, 1L << 62));
    assertRefused("sliceRows: 2 from 3", () -> DeviceMatrix.of(MEMORY, 4, 4).sliceRows(3, 2));
    assertRefused("sliceColumns", () -> DeviceMatrix.of(MEMORY, 4, 4).sliceColumns(-1, 2));
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}
