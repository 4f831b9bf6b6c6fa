package dev.ucc.tools;

import dev.ucc.tools.launch.Job;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The options by which {@code uccrun} lets people look inside a job. */
final class ObservationOptions {
  private static final int DEBUG_PORT = 5005;
  private static final int MAX_PORT = 65535;

  private final CommandSpec spec;
  private final DashboardOptions dashboard;
  private final OptionSpec trace =
      path("--trace", "FILE", "Write the job's timeline, for Perfetto or Chrome.");
  private final OptionSpec profile =
      OptionSpec.builder("--profile")
          .description("Print at the end how long the calls took, and who arrived last.")
          .build();
  private final OptionSpec outputFolder =
      path("--output-dir", "FOLDER", "Copy each rank's output to rank-R.log there.");
  private final OptionSpec debugRank =
      number(
          "--debug-rank",
          "R",
          "Have this rank wait for a debugger on its host's loopback, and suspend all deadlines.");
  private final OptionSpec debugPort =
      number("--debug-port", "PORT", "The debugger's port (default: 5005). 0 takes a free one.");

  ObservationOptions(CommandSpec spec) {
    this.spec = spec;
    dashboard = new DashboardOptions(spec);
    spec.addOption(trace)
        .addOption(profile)
        .addOption(outputFolder)
        .addOption(debugRank)
        .addOption(debugPort);
  }

  Job.Observation observation(int ranks) {
    Integer rank = debugRank.getValue();
    Integer port = debugPort.getValue();
    if (rank != null && (rank < 0 || rank >= ranks)) {
      throw new ParameterException(
          spec.commandLine(),
          "--debug-rank is " + rank + ", but the ranks are 0 to " + (ranks - 1));
    } else if (port != null && (rank == null || port < 0 || port > MAX_PORT)) {
      throw new ParameterException(
          spec.commandLine(), "--debug-port takes a port up to 65535, and needs --debug-rank");
    }
    return new Job.Observation(
        dashboard.address(),
        pathOf(trace),
        Boolean.TRUE.equals(profile.getValue()),
        pathOf(outputFolder),
        rank == null ? -1 : rank,
        port == null ? DEBUG_PORT : port);
  }

  private static Optional<Path> pathOf(OptionSpec option) {
    String text = option.getValue();
    return text == null ? Optional.empty() : Optional.of(Path.of(text));
  }

  private static OptionSpec path(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(String.class)
        .description(description)
        .build();
  }

  private static OptionSpec number(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(Integer.class)
        .description(description)
        .build();
  }
}
