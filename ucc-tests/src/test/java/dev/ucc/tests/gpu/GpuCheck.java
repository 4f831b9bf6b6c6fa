package dev.ucc.tests.gpu;

import static dev.ucc.DataType.BFLOAT16;
import static dev.ucc.DataType.FLOAT16;
import static dev.ucc.DataType.FLOAT32;
import static dev.ucc.DataType.FLOAT64;
import static dev.ucc.DataType.INT32;
import static dev.ucc.DataType.INT64;
import static dev.ucc.DataType.INT8;
import static dev.ucc.DataType.UINT32;
import static dev.ucc.DataType.UINT64;
import static dev.ucc.DataType.UINT8;
import static dev.ucc.ReduceOp.MAX;
import static dev.ucc.ReduceOp.MIN;
import static dev.ucc.ReduceOp.PROD;
import static dev.ucc.ReduceOp.SUM;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.cuda.Cuda;
import dev.ucc.tools.perf.Benchmark;
import dev.ucc.tools.perf.Experiment;
import dev.ucc.tools.perf.Measurement;
import dev.ucc.tools.perf.Memory;
import dev.ucc.tools.perf.Mode;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A rank of {@code bin/gpu-check}. It measures with the code of {@code ucc perf}. */
public final class GpuCheck {
  /** The slowest rank's time for one size, through UCC and without it. */
  record Comparison(long bytes, double uccMicros, double directMicros) {
    String row() {
      return String.format(
          Locale.ROOT,
          "%12d %12.2f %12.2f %+10.2f %+9.1f",
          bytes,
          uccMicros,
          directMicros,
          uccMicros - directMicros,
          100 * (uccMicros / directMicros - 1));
    }
  }

  private GpuCheck() {}

  /** Takes {@code devices} or the name of a part, and the largest size in MiB. */
  public static void main(String[] args) throws Throwable {
    try (Context context = Ucc.init()) {
      Team world = context.world();
      Consumer<String> out = world.rank() == 0 ? System.out::println : _ -> {};
      Cuda.init();
      boolean sharesGpu = Gpu.count() < world.size();
      if (sharesGpu) {
        // NCCL refuses two ranks on one GPU, unless it takes them for different hosts.
        setVariable("NCCL_HOSTID", "gpu-check-" + world.rank());
        setVariable("NCCL_SOCKET_IFNAME", "lo");
        setVariable("NCCL_IB_DISABLE", "1");
        out.accept("The ranks share a GPU, so NCCL goes through sockets on loopback.");
      }
      long mostBytes = Long.parseLong(args[1]) << 20;
      switch (args[0]) {
        case "devices" -> out.accept(Integer.toString(Gpu.count()));
        case "collectives" -> {
          collectives(world, List.of(8L, 64L << 10, mostBytes), out);
          reductions(world, out);
        }
        case "failures" -> GpuFaults.run(world, out);
        case "teams" -> NcclChecks.runAll(world, out);
        case "launch" -> launch(world, out);
        default -> speed(world, mostBytes, out);
      }
    } catch (UccException e) {
      System.err.println("gpu-check: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Runs and checks every collective that has data. NCCL must serve the allreduce at least. */
  static void collectives(Team team, List<Long> sizes, Consumer<String> out) {
    List<Measurement> sums = List.of();
    for (CollectiveKind kind : CollectiveKind.all()) {
      List<Measurement> results = measure(team, kind, sizes, 2);
      if (results.getLast().bytes() > 0) {
        out.accept("%-16s right, by %s".formatted(kind, results.getLast().algorithm()));
      }
      sums = kind.equals(CollectiveKind.ALLREDUCE) ? results : sums;
    }
    sums.forEach(GpuCheck::checkUsedNccl);
  }

  /** Checks each type and operator that NCCL has a code for. */
  static void reductions(Team team, Consumer<String> out) {
    for (DataType type :
        List.of(INT8, UINT8, INT32, UINT32, INT64, UINT64, FLOAT16, BFLOAT16, FLOAT32, FLOAT64)) {
      for (ReduceOp op : List.of(SUM, PROD, MIN, MAX)) {
        new Benchmark(experiment(CollectiveKind.ALLREDUCE, List.of(4096L), type, op, 1), team)
            .run(GpuCheck::checkUsedNccl);
      }
      out.accept("%-16s right in sum, prod, min and max".formatted(type));
    }
  }

  private static void speed(Team team, long mostBytes, Consumer<String> out) {
    List<Long> sizes = LongStream.iterate(4, n -> n <= mostBytes, n -> 4 * n).boxed().toList();
    out.accept("Allreduce of float32 on " + team.size() + " ranks, each call awaited.");
    out.accept("       bytes       ucc us      nccl us    more us    more %");
    compare(team, sizes, 0, out);
  }

  /** Times the host's part of a call, which stays measurable where ranks take turns on one GPU. */
  private static void launch(Team team, Consumer<String> out) {
    out.accept(
        "The median time until a 4-byte allreduce on " + team.size() + " ranks is on its stream:");
    try (Gpu gpu = Gpu.open(team.context().localRank())) {
      for (boolean blocking : List.of(true, false)) {
        try (DirectNccl direct = new DirectNccl(team, gpu, Float.BYTES, blocking)) {
          double micros = medianMicros(team, () -> direct.enqueue(1), direct::finish);
          out.accept(launchRow(blocking ? "blocking NCCL" : "non-blocking NCCL", micros));
        }
      }
      DeviceStream stream = Cuda.stream(gpu.stream());
      Plan plan = team.prepare(Collective.allreduce(gpu.of(0), SUM).withStream(stream));
      Request[] last = new Request[1];
      Runnable post =
          () -> {
            last[0] = plan.post();
            last[0].makeWait(stream);
          };
      out.accept(launchRow("UCC", medianMicros(team, post, () -> last[0].await())));
      if (!team.context().statistics().callsByAlgorithm().containsKey("allreduce/nccl/native")) {
        throw new UccException("the allreduce did not run on NCCL");
      }
    }
  }

  private static String launchRow(String way, double micros) {
    return String.format(Locale.ROOT, "%-18s %8.1f us", way, micros);
  }

  /** Returns the slowest rank's. */
  private static double medianMicros(Team team, Runnable timed, Runnable untimed) {
    long[] nanos = new long[2000];
    for (int i = 0; i < nanos.length; i++) {
      long startNanos = System.nanoTime();
      timed.run();
      nanos[i] = System.nanoTime() - startNanos;
      untimed.run();
    }
    Arrays.sort(nanos);
    return team.allreduce(nanos[nanos.length / 2], MAX) / 1e3;
  }

  /** Times each size both ways, one straight after the other and with the same number of calls. */
  static List<Comparison> compare(
      Team team, List<Long> sizes, int iterations, Consumer<String> out) {
    measure(team, CollectiveKind.ALLREDUCE, sizes.subList(0, 1), 1)
        .forEach(GpuCheck::checkUsedNccl);
    List<Comparison> all = new ArrayList<>();
    try (Gpu gpu = Gpu.open(team.context().localRank());
        DirectNccl direct = new DirectNccl(team, gpu, sizes.getLast(), true)) {
      var _ = direct.micros(sizes.getFirst(), iterations > 0 ? iterations : 2_000);
      new Benchmark(experiment(CollectiveKind.ALLREDUCE, sizes, iterations), team)
          .run(
              ucc -> {
                checkUsedNccl(ucc);
                double directMicros = direct.micros(ucc.bytes(), ucc.calls());
                all.add(new Comparison(ucc.bytes(), ucc.maxMicros(), directMicros));
                out.accept(all.getLast().row());
              });
    }
    return all;
  }

  private static List<Measurement> measure(
      Team team, CollectiveKind kind, List<Long> sizes, int iterations) {
    List<Measurement> results = new ArrayList<>();
    new Benchmark(experiment(kind, sizes, iterations), team).run(results::add);
    return results;
  }

  private static Experiment experiment(CollectiveKind kind, List<Long> sizes, int calls) {
    return experiment(kind, sizes, FLOAT32, SUM, calls);
  }

  private static Experiment experiment(
      CollectiveKind kind, List<Long> sizes, DataType type, ReduceOp op, int calls) {
    return new Experiment(kind, sizes, type, op, Memory.CUDA, Mode.BLOCKING, 0, calls, false);
  }

  private static void checkUsedNccl(Measurement measured) {
    if (!measured.algorithm().startsWith("nccl/")) {
      throw new UccException("the allreduce ran on " + measured.algorithm() + ", not on NCCL");
    }
  }

  @SuppressWarnings("restricted")
  private static void setVariable(String name, String value) throws Throwable {
    Linker linker = Linker.nativeLinker();
    try (Arena arena = Arena.ofConfined()) {
      Object result =
          linker
              .downcallHandle(
                  linker.defaultLookup().findOrThrow("setenv"),
                  FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT))
              .invoke(arena.allocateFrom(name), arena.allocateFrom(value), 1);
      if (!result.equals(0)) {
        throw new UccException("cannot set " + name);
      }
    }
  }
}
