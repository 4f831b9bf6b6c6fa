package dev.ucc.bench.kernels;

import dev.ucc.DataType;
import dev.ucc.reduce.Reducers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reduces two buffers into a third, or copies one. */
@State(Scope.Thread)
public class KernelBenchmark {
  private static final long MIXING_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  /** What a training job has mostly run besides. */
  private static final List<String> OTHERS = List.of("float32:sum", "float64:sum", "int64:max");

  /** {@code TYPE:OP}, or {@code copy}. */
  @Param("float32:sum")
  public String operation = "";

  /** One of {@link Operands#KINDS}. */
  @Param("native")
  public String memory = "";

  /** The size of each buffer. */
  @Param("65536")
  public int bytes;

  /** Whether this JVM first runs several kernels on every mix of memory. */
  @Param("false")
  public boolean mixed;

  private final Arena arena = Arena.ofShared();
  private final Reducers reducers = new Reducers();
  private Runnable work = () -> {};

  /** Makes the buffers, and gives the JVM its history. */
  @Setup
  public void prepare() throws IOException {
    if (mixed) {
      mix();
    }
    work = work(operation, List.of(memory, memory, memory));
  }

  /** Makes one pass over the buffers. */
  @Benchmark
  public void run() {
    work.run();
  }

  /** Frees the buffers. */
  @TearDown
  public void free() {
    arena.close();
  }

  private void mix() throws IOException {
    List<String> names = new ArrayList<>(OTHERS);
    names.add(operation);
    List<Runnable> all = new ArrayList<>();
    for (String name : names) {
      for (String own : Operands.KINDS) {
        for (String peers : Operands.KINDS) {
          all.add(work(name, List.of(own, peers, own)));
        }
      }
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < MIXING_NANOS; ) {
      all.forEach(Runnable::run);
    }
  }

  private Runnable work(String name, List<String> kinds) throws IOException {
    boolean copies = name.equals(TypeAndOp.COPY);
    DataType type = copies ? DataType.FLOAT32 : TypeAndOp.named(name).getFirst().type();
    MemorySegment left = Operands.filled(kinds.get(0), type, bytes, arena);
    MemorySegment right = Operands.filled(kinds.get(1), type, bytes, arena);
    MemorySegment out = Operands.filled(kinds.get(2), type, bytes, arena);
    if (copies) {
      return () -> out.copyFrom(right);
    }
    PairReduction reduction =
        new PairReduction(reducers.get(type, TypeAndOp.named(name).getFirst().op()), bytes, arena);
    return () -> reduction.run(left, right, out);
  }
}
