package dev.ucc.tools;

import dev.ucc.tools.info.InfoMain;
import dev.ucc.tools.info.Query;
import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.RankJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * The {@code ucc info} command. The fast paths depend on a JVM's flags, so it asks one that is
 * started like a rank's. That JVM joins no job, so the settings that it shows are the user's own.
 */
final class InfoCommand implements Callable<Integer> {
  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("info");
  private final OptionSpec config =
      flag("--config", "List each setting with its value, source and help.");
  private final OptionSpec scores =
      flag("--scores", "Show the transport and algorithm for each collective and size.");
  private final OptionSpec algorithms =
      flag("--algorithms", "List the algorithms with the numbers that TUNE takes.");
  private final OptionSpec ranks =
      LaunchOptions.count("For --scores: a team of N ranks (default: 2 a host).", "-n", "-np");
  private final OptionSpec hosts =
      LaunchOptions.count("For --scores: spread evenly over N hosts (default: 1).", "--hosts");
  private final JvmOptions jvm;

  private InfoCommand() {
    List.of(config, scores, algorithms, ranks, hosts).forEach(spec::addOption);
    jvm = new JvmOptions(spec);
    spec.usageMessage()
        .description("Show the version, the transports and the fast paths that a rank would have.")
        .sortOptions(false);
  }

  static CommandSpec spec() {
    return new InfoCommand().spec;
  }

  @Override
  public Integer call() throws InterruptedException {
    Invocation invocation =
        jvm.invocation(
            ClassPath.tools(), InfoMain.class.getName(), query().toArguments(), Optional.empty());
    List<String> command = new ArrayList<>(RankJvm.command(1, invocation, invocation.classPath()));
    command.add(invocation.program());
    command.addAll(invocation.arguments());
    ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(Redirect.INHERIT);
    invocation.applyTo(builder.environment());
    try {
      Process process = builder.start();
      try (BufferedReader errors = process.errorReader()) {
        errors
            .lines()
            .filter(line -> !line.equals(RankJvm.INCUBATOR_WARNING))
            .forEach(System.err::println);
      }
      return process.waitFor();
    } catch (IOException e) {
      throw new LaunchException("cannot start a JVM", e);
    }
  }

  private Query query() {
    int hostCount = Objects.requireNonNullElse(hosts.getValue(), 1);
    int teamSize = Objects.requireNonNullElse(ranks.getValue(), 2 * hostCount);
    if (teamSize < hostCount) {
      throw new ParameterException(
          spec.commandLine(), "-n " + teamSize + " is too few ranks for --hosts " + hostCount);
    }
    return new Query(
        Commands.version(), isOn(config), isOn(scores), isOn(algorithms), teamSize, hostCount);
  }

  private static OptionSpec flag(String name, String description) {
    return OptionSpec.builder(name).description(description).build();
  }

  private static boolean isOn(OptionSpec flag) {
    return Boolean.TRUE.equals(flag.getValue());
  }
}
