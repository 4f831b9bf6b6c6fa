package dev.ucc.tools;

import static java.util.stream.Collectors.joining;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.tools.launch.Job;
import dev.ucc.tools.perf.Experiment;
import dev.ucc.tools.perf.Memory;
import dev.ucc.tools.perf.Mode;
import dev.ucc.tools.perf.PerfMain;
import dev.ucc.tools.perf.TuneMain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;

/** The {@code ucc perf} command. It checks the options once, and then starts the ranks. */
final class PerfCommand implements Callable<Integer> {
  private static final String TUNED_SIZES = "64,256,1k,4k,16k,64k,256k,1m,4m,16m";

  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("perf");
  private final PositionalParamSpec collective =
      PositionalParamSpec.builder()
          .paramLabel("COLLECTIVE")
          .index("0")
          .arity("0..1")
          .type(String.class)
          .defaultValue("allreduce")
          .description(choices(CollectiveKind.all(), "allreduce"))
          .build();
  private final OptionSpec sizes =
      text(
          "--sizes",
          "SIZES",
          "4-4m",
          "Bytes of the larger buffer: sizes, and ranges that double, as in 8,1k-64m (default: 4-4m).");
  private final OptionSpec type = choice("--type", "TYPE", DataType.builtIn(), DataType.FLOAT32);
  private final OptionSpec op = choice("--op", "OP", ReduceOp.builtIn(), ReduceOp.SUM);
  private final OptionSpec memory =
      choice("--memory", "KIND", List.of(Memory.values()), Memory.NATIVE);
  private final OptionSpec mode = choice("--mode", "MODE", List.of(Mode.values()), Mode.BLOCKING);
  private final OptionSpec root =
      text("--root", "RANK", "0", "The root, where there is one (default: 0).");
  private final OptionSpec iterations =
      LaunchOptions.count(
          "Time N calls of each size, after N to warm up. By default the clock decides.",
          "--iterations");
  private final OptionSpec csv =
      OptionSpec.builder("--csv").description("Print comma-separated values.").build();
  private final OptionSpec tune =
      OptionSpec.builder("--tune")
          .description(
              "Measure every algorithm, and add those that clearly win to a file of settings. By default it takes all collectives, from 64 bytes to 16m.")
          .build();
  private final OptionSpec output =
      text(
          "--output",
          "FILE",
          "ucc.conf",
          "The file that --tune makes or adds to (default: ucc.conf).");
  private final LaunchOptions options;

  private PerfCommand() {
    spec.addPositional(collective);
    List.of(sizes, type, op, memory, mode, root, iterations, csv, tune, output)
        .forEach(spec::addOption);
    options = new LaunchOptions(spec, 2);
    spec.usageMessage()
        .customSynopsis("ucc perf [COLLECTIVE] [OPTION]...")
        .description("Measure a collective over a range of sizes, and check its results.")
        .sortOptions(false)
        .footer("%nExample: ucc perf allgather -n 4 --sizes 1k-16m -x UCC_TLS=tcp");
  }

  static CommandSpec spec() {
    return new PerfCommand().spec;
  }

  @Override
  public Integer call() throws InterruptedException {
    boolean tunes = Boolean.TRUE.equals(tune.getValue());
    List<String> arguments =
        List.of(
            collective.<String>getValue(),
            tunes && !isGiven(sizes) ? TUNED_SIZES : sizes.<String>getValue(),
            type.<String>getValue(),
            op.<String>getValue(),
            memory.<String>getValue(),
            mode.<String>getValue(),
            root.<String>getValue(),
            Integer.toString(Objects.requireNonNullElse(iterations.getValue(), 0)),
            Boolean.toString(Boolean.TRUE.equals(csv.getValue())));
    List<String> words = new ArrayList<>(arguments);
    if (tunes && !isGiven(collective)) {
      words.addFirst(TuneMain.ALL);
    }
    Job job = options.job(tunes ? TuneMain.class : PerfMain.class, words);
    try {
      Experiment experiment = Experiment.parse(arguments);
      experiment.check(job.ranks());
      if (tunes) {
        checkTuning(experiment, job.ranks());
      } else if (isGiven(output)) {
        throw new IllegalArgumentException("--output names the file for --tune, so it needs that");
      }
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
    return tunes && !options.isDryRun()
        ? Tuning.run(job, Path.of(output.<String>getValue()).toAbsolutePath().normalize())
        : options.run(job);
  }

  private static void checkTuning(Experiment experiment, int ranks) {
    if (ranks < 2) {
      throw new IllegalArgumentException("--tune needs at least 2 ranks; one uses no algorithm");
    } else if (experiment.csv()) {
      throw new IllegalArgumentException("--tune prints no table, so it does not take --csv");
    } else if (experiment.memory() != Memory.NATIVE && experiment.memory() != Memory.HEAP) {
      throw new IllegalArgumentException(
          "--tune takes --memory native or heap, not " + experiment.memory());
    }
  }

  private boolean isGiven(ArgSpec argument) {
    return spec.commandLine().getParseResult().matchedArgs().contains(argument);
  }

  private static OptionSpec choice(String name, String label, List<?> all, Object byDefault) {
    return text(name, label, byDefault.toString(), choices(all, byDefault.toString()));
  }

  private static String choices(List<?> all, String byDefault) {
    return all.stream()
        .map(Object::toString)
        .collect(joining(", ", "One of ", " (default: " + byDefault + ")."));
  }

  private static OptionSpec text(String name, String label, String byDefault, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(String.class)
        .defaultValue(byDefault)
        .description(description)
        .build();
  }
}
