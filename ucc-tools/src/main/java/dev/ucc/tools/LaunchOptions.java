package dev.ucc.tools;

import dev.ucc.tools.launch.Job;
import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.Invocation;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The options of a command that starts ranks. */
final class LaunchOptions {
  private static final String SAVED_PREFIX = "UCCRUN_SAVED_";

  private final CommandSpec spec;
  private final int defaultRanks;

  private final OptionSpec ranks;
  private final OptionSpec classPath =
      OptionSpec.builder("-cp", "-classpath", "--class-path")
          .paramLabel("PATH")
          .type(String.class)
          .description("Your classes and jars, as for java. UCC's own are added.")
          .build();
  private final OptionSpec exports =
      repeatable("-x", "NAME[=VALUE]", "Give the ranks an environment variable.");
  private final OptionSpec jvmOptions =
      repeatable("-J", "OPTION", "Give the ranks a JVM option, as in -J-Xmx2g.");
  private final OptionSpec tagOutput =
      OptionSpec.builder("--tag-output")
          .description("Start each line with its rank, as in [2].")
          .build();
  private final OptionSpec timeout =
      OptionSpec.builder("--timeout")
          .paramLabel("TIME")
          .type(Duration.class)
          .converters(LaunchOptions::parseTime)
          .description("End the job with status 124 after this long: 90, 500ms, 30s, 10m or 2h.")
          .build();
  private final OptionSpec cpusPerRank =
      count("Bind each rank to N CPUs. By default none is bound.", "--cpus-per-rank");

  /** Adds the options to a command, which has yet to parse its arguments. */
  LaunchOptions(CommandSpec spec, int defaultRanks) {
    this.spec = spec;
    this.defaultRanks = defaultRanks;
    ranks = count("Start N ranks (default: " + defaultRanks + ").", "-n", "-np");
    for (OptionSpec option :
        List.of(ranks, classPath, exports, jvmOptions, tagOutput, timeout, cpusPerRank)) {
      spec.addOption(option);
    }
    spec.parser().allowOptionsAsOptionParameters(true);
  }

  /** Returns the job in which each rank runs a main class of the tools themselves. */
  Job job(Class<?> mainClass, List<String> arguments) {
    return job(ClassPath.tools(), mainClass.getName(), arguments);
  }

  /** Returns the job that the options describe, with {@code base} before the user's class path. */
  Job job(ClassPath base, String program, List<String> arguments) {
    String userPath = classPath.getValue();
    Integer cpus = cpusPerRank.getValue();
    return new Job(
        Objects.requireNonNullElse(ranks.getValue(), defaultRanks),
        new Invocation(
            program,
            arguments,
            userPath == null ? base : base.plus(ClassPath.parse(userPath)),
            values(jvmOptions),
            environment()),
        Boolean.TRUE.equals(tagOutput.getValue()),
        Optional.ofNullable(timeout.getValue()),
        cpus == null ? OptionalInt.empty() : OptionalInt.of(cpus));
  }

  /** Returns the changes that give ranks the user's environment and the {@code -x} variables. */
  private Map<String, Optional<String>> environment() {
    Map<String, Optional<String>> changes = new HashMap<>();
    // The scripts set aside the variables that would do this JVM harm; an empty one was not set.
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      if (variable.getKey().startsWith(SAVED_PREFIX)) {
        changes.put(variable.getKey(), Optional.empty());
        changes.put(
            variable.getKey().substring(SAVED_PREFIX.length()),
            Optional.of(variable.getValue()).filter(value -> !value.isEmpty()));
      }
    }
    for (String export : values(exports)) {
      int equals = export.indexOf('=');
      if (equals > 0) {
        changes.put(export.substring(0, equals), Optional.of(export.substring(equals + 1)));
      } else if (equals == 0 || export.isEmpty()) {
        throw new ParameterException(
            spec.commandLine(), "-x takes NAME or NAME=VALUE, not '" + export + "'");
      } else if (System.getenv(export) == null && !changes.containsKey(export)) {
        System.err.println(spec.qualifiedName() + ": warning: -x " + export + " is not set here");
      }
    }
    return changes;
  }

  private static OptionSpec repeatable(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .description(description)
        .build();
  }

  private static List<String> values(OptionSpec repeatable) {
    return Objects.requireNonNullElse(repeatable.<List<String>>getValue(), List.of());
  }

  private static OptionSpec count(String description, String... names) {
    return OptionSpec.builder(names)
        .paramLabel("N")
        .type(Integer.class)
        .converters(LaunchOptions::parseCount)
        .description(description)
        .build();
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
