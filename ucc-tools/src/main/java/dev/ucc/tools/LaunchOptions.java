package dev.ucc.tools;

import dev.ucc.tools.launch.Binding;
import dev.ucc.tools.launch.CpuBinding;
import dev.ucc.tools.launch.HostLayout;
import dev.ucc.tools.launch.Job;
import dev.ucc.tools.launch.Launcher;
import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.remote.ShellWords;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The options of a command that starts ranks. */
final class LaunchOptions {
  private static final int ALL_CPUS = 0;
  private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

  private final CommandSpec spec;
  private final int defaultRanks;
  private final JvmOptions jvm;
  private final HostOptions hosts;

  private final OptionSpec ranks;
  private final OptionSpec tagOutput =
      OptionSpec.builder("--tag-output")
          .description("Start each line with its rank, as in [2].")
          .build();
  private final OptionSpec timeout =
      time("End the job with status 124 after this long: 90, 500ms, 30s, 10m or 2h.", "--timeout");
  private final OptionSpec cpusPerRank =
      OptionSpec.builder("--cpus-per-rank")
          .paramLabel("N")
          .type(Integer.class)
          .converters(text -> text.equalsIgnoreCase("all") ? ALL_CPUS : parseCount(text))
          .description("Bind each rank to N CPUs, or with all to none.")
          .build();
  private final OptionSpec bindTo =
      OptionSpec.builder("--bind-to", "-bind-to")
          .paramLabel("none|core")
          .type(Binding.Unit.class)
          .converters(LaunchOptions::parseUnit)
          .description(
              "Leave the ranks free, or bind each to one core. By default they share the cores out, if that comes out even.")
          .build();
  private final OptionSpec grace =
      time("Give ranks this long between TERM and KILL (default: 30s).", "--grace");
  private final OptionSpec folder =
      OptionSpec.builder("-wdir", "--wdir", "-wd", "--wd")
          .paramLabel("FOLDER")
          .type(String.class)
          .description("Start the ranks in this folder, and not in the current one.")
          .build();
  private final OptionSpec dryRun =
      OptionSpec.builder("--dry-run")
          .description("Print each rank's host, command and CPUs, and start nothing.")
          .build();

  /** Adds the options to a command, which has yet to parse its arguments. */
  LaunchOptions(CommandSpec spec, int defaultRanks) {
    this.spec = spec;
    this.defaultRanks = defaultRanks;
    ranks = count("Start N ranks (default: " + defaultRanks + ").", "-n", "-np", "--np");
    spec.addOption(ranks);
    hosts = new HostOptions(spec);
    jvm = new JvmOptions(spec);
    spec.addOption(tagOutput).addOption(timeout).addOption(grace);
    spec.addOption(bindTo).addOption(cpusPerRank);
    spec.addOption(folder).addOption(dryRun);
  }

  /** Returns the job in which each rank runs a main class of the tools themselves. */
  Job job(Class<?> mainClass, List<String> arguments) {
    return job(ClassPath.tools(), mainClass.getName(), arguments, Job.Recovery.NONE);
  }

  /** Returns the job that the options describe, with {@code base} before the user's class path. */
  Job job(ClassPath base, String program, List<String> arguments, Job.Recovery recovery) {

    String named = folder.getValue();
    Optional<Path> start =
        named == null ? Optional.empty() : Optional.of(Path.of(named).toAbsolutePath());
    return new Job(
        hosts.placement(ranks.getValue(), defaultRanks),
        jvm.invocation(base, program, arguments, start),
        hosts.remoting(jvm.exported()),
        Boolean.TRUE.equals(tagOutput.getValue()),
        Optional.ofNullable(timeout.getValue()),
        Objects.requireNonNullElse(grace.getValue(), DEFAULT_GRACE),
        binding(),
        recovery,
        Job.Observation.NONE);
  }

  private Binding binding() {
    Integer cpus = cpusPerRank.getValue();
    Binding.Unit unit = bindTo.getValue();
    if (unit != null && cpus != null && (unit == Binding.Unit.NONE) != (cpus == ALL_CPUS)) {
      throw new ParameterException(
          spec.commandLine(), "--bind-to and --cpus-per-rank contradict each other");
    } else if (cpus == null) {
      return new Binding(Objects.requireNonNullElse(unit, Binding.Unit.SHARE), 1);
    }
    return cpus == ALL_CPUS
        ? new Binding(Binding.Unit.NONE, 1)
        : new Binding(Objects.requireNonNullElse(unit, Binding.Unit.CPU), cpus);
  }

  boolean isDryRun() {
    return Boolean.TRUE.equals(dryRun.getValue());
  }

  /** Runs a job or, if asked, only describes it. Returns the status to exit with. */
  int run(Job job) throws InterruptedException {
    if (!isDryRun()) {
      return Launcher.run(job);
    }
    List<String> words = new ArrayList<>(job.invocation().arguments());
    words.addFirst(job.invocation().program());
    String command = ShellWords.show(words);
    String[] bindings = new String[job.ranks()];
    // Only its agent can see another host's CPUs.
    Arrays.fill(bindings, job.binding().unit() == Binding.Unit.SHARE ? "" : " # " + job.binding());
    List<Integer> local = HostLayout.of(job.placement()).local();
    if (!local.isEmpty()) {
      try (CpuBinding binding = CpuBinding.of(job.binding(), local.size())) {
        for (int i = 0; i < local.size(); i++) {
          bindings[local.get(i)] =
              binding.cpus(i).isEmpty() ? " # not bound" : " # CPUs " + binding.cpus(i);
        }
      }
    }
    for (int rank = 0; rank < job.ranks(); rank++) {
      String host = job.placement().hostOfRank().get(rank).name();
      System.out.println("rank " + rank + " host " + host + " " + command + bindings[rank]);
    }
    return 0;
  }

  /** Returns an option that takes a number from 1. */
  static OptionSpec count(String description, String... names) {
    return OptionSpec.builder(names)
        .paramLabel("N")
        .type(Integer.class)
        .converters(LaunchOptions::parseCount)
        .description(description)
        .build();
  }

  /** Returns an option that takes a time above zero. */
  static OptionSpec time(String description, String name) {
    return OptionSpec.builder(name)
        .paramLabel("TIME")
        .type(Duration.class)
        .converters(LaunchOptions::parseTime)
        .description(description)
        .build();
  }

  private static Binding.Unit parseUnit(String text) {
    return switch (text.toLowerCase(Locale.ROOT).replace(":overload-allowed", "")) {
      case "none" -> Binding.Unit.NONE;
      case "core" -> Binding.Unit.CORE;
      default -> throw new TypeConversionException("'" + text + "' is neither none nor core");
    };
  }

  private static int parseCount(String text) {
    if (!text.matches("0*[1-9][0-9]{0,5}")) {
      throw new TypeConversionException("'" + text + "' is not a number from 1 to 999999");
    }
    return Integer.parseInt(text);
  }

  private static Duration parseTime(String text) {
    Matcher time = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]+)?)(ms|s|m|h|)").matcher(text);
    if (time.matches()) {
      long unitMillis =
          switch (time.group(2)) {
            case "ms" -> 1;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1_000;
          };
      long millis =
          new BigDecimal(time.group(1)).multiply(BigDecimal.valueOf(unitMillis)).longValue();
      if (millis > 0) {
        return Duration.ofMillis(millis);
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a time above zero, such as 90 (seconds), 500ms, 30s, 10m or 2h");
  }
}
