package dev.ucc.bench.kernels;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The {@code bench/kernels} command. Each figure comes from a JVM of its own. */
public final class KernelsMain {
  private static final String HELP =
      """
      Usage: bench/kernels [TYPE:OP | TYPE | OP | all]... [OPTION]...
      Prints the GB/s of result at which a kernel reduces two buffers into a third, beside a plain copy:
      with the Vector API and without, in a fresh JVM and in one that has mixed all kinds of memory.
      A row takes about 10 s.
        --memory KIND   native, heap or mapped (default: native).
        --bytes N       The size of each buffer, a multiple of 64 (default: 65536).
        --millis N      The time of each of 5 iterations to warm up and 3 to measure (default: 200).
      """;

  private static final List<String> BY_DEFAULT =
      List.of(
          "float32:sum",
          "float32:avg",
          "float32:max",
          "float64:sum",
          "bfloat16:sum",
          "float16:sum",
          "int32:sum",
          "int64:min",
          "uint8:bor");

  private static final int MOST_BYTES = 1 << 26;

  private final Set<String> operations = new LinkedHashSet<>(List.of(TypeAndOp.COPY));
  private String memory = "native";
  private int bytes = 1 << 16;
  private int millis = 200;

  private KernelsMain(List<String> arguments) {
    List<String> words = new ArrayList<>(arguments);
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (!word.startsWith("-")) {
        TypeAndOp.named(word).forEach(operation -> operations.add(operation.toString()));
        continue;
      }
      String value = words.isEmpty() ? "" : words.removeFirst();
      switch (word) {
        case "--memory" -> memory = value;
        case "--bytes" -> bytes = number(word, value);
        case "--millis" -> millis = number(word, value);
        default -> throw new IllegalArgumentException("there is no option " + word);
      }
    }
    if (!Operands.KINDS.contains(memory)) {
      throw new IllegalArgumentException("--memory takes one of " + Operands.KINDS);
    } else if (bytes % 64 != 0 || bytes > MOST_BYTES) {
      throw new IllegalArgumentException("--bytes takes a multiple of 64, up to " + MOST_BYTES);
    }
    if (operations.size() == 1) {
      operations.addAll(BY_DEFAULT);
    }
  }

  /** Takes the arguments that {@code --help} lists. */
  public static void main(String[] args) throws RunnerException {
    List<String> arguments = List.of(args);
    if (arguments.contains("--help") || arguments.contains("-h")) {
      System.out.print(HELP);
      return;
    }
    try {
      new KernelsMain(arguments).run();
    } catch (IllegalArgumentException e) {
      System.err.println("kernels: " + e.getMessage());
      System.exit(2);
    }
  }

  private void run() throws RunnerException {
    System.out.println("GB/s of result, for " + memory + " buffers of " + bytes + " bytes");
    System.out.printf("%-24s%20s%20s%n", "", "Vector API", "no flags");
    System.out.printf("%-24s%10s%10s%10s%10s%n", "", "fresh", "mixed", "fresh", "mixed");
    for (String operation : operations) {
      System.out.printf(
          Locale.ROOT,
          "%-24s%10.1f%10.1f%10.1f%10.1f%n",
          operation,
          measure(operation, true, false),
          measure(operation, true, true),
          measure(operation, false, false),
          measure(operation, false, true));
    }
  }

  /** Returns the median iteration's GB/s. */
  private double measure(String operation, boolean vectors, boolean mixed) throws RunnerException {
    List<String> flags = new ArrayList<>(List.of("--sun-misc-unsafe-memory-access=allow"));
    if (vectors) {
      flags.addAll(
          List.of("--enable-native-access=ALL-UNNAMED", "--add-modules=jdk.incubator.vector"));
    }
    var options =
        new OptionsBuilder()
            .include(KernelBenchmark.class.getName())
            .param("operation", operation)
            .param("memory", memory)
            .param("bytes", Integer.toString(bytes))
            .param("mixed", Boolean.toString(mixed))
            .jvmArgs(flags.toArray(String[]::new))
            .forks(1)
            .warmupIterations(5)
            .warmupTime(TimeValue.milliseconds(millis))
            .measurementIterations(3)
            .measurementTime(TimeValue.milliseconds(millis))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    double passesPerSecond =
        new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    return passesPerSecond * bytes / 1e9;
  }

  private static int number(String option, String value) {
    if (!value.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(option + " takes a number from 1, not '" + value + "'");
    }
    return Integer.parseInt(value);
  }
}
