package dev.ucc.reduce;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import dev.ucc.testing.Subprocess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The reducers in a JVM that was given no flags. */
class PlainJvmTest {
  @Test
  void reducesWithNoWarningAndNoAllocation() throws Exception {
    assertEquals(
        List.of(
            "array loops; the Vector API is off: --add-modules=jdk.incubator.vector turns it on",
            "3.0 3.0, 0 bytes allocated"),
        Subprocess.output(Subprocess.java(List.of(), Program.class)).lines().toList());
  }

  static final class Program {
    private Program() {}

    public static void main(String[] args) {
      System.out.println(Reducers.describe());
      Reducer sum = new Reducers().get(DataType.FLOAT32, ReduceOp.SUM);
      float[] values = new float[2000];
      Arrays.fill(values, 1.5f);
      MemorySegment heap = MemorySegment.ofArray(values);
      MemorySegment offHeap = Arena.ofAuto().allocate(heap.byteSize()).copyFrom(heap);
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long allocated = -1;
      for (int round = 0; round < 50 && allocated != 0; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 2000; i++) {
          sum.combine(offHeap, 0, offHeap, 0, heap, 0, i % 2 == 0 ? values.length : 16);
        }
        allocated = round == 0 ? -1 : threads.getCurrentThreadAllocatedBytes() - before;
      }
      System.out.println(values[0] + " " + values[1999] + ", " + allocated + " bytes allocated");
    }
  }
}
