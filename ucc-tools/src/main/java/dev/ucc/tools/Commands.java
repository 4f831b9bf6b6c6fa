package dev.ucc.tools;

import dev.ucc.net.OpenFiles;
import dev.ucc.tools.program.LaunchException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** What all commands have in common: their parsing rules, help and way of reporting errors. */
final class Commands {
  private Commands() {}

  /** Runs a command, and returns the status to exit with. */
  static int execute(CommandSpec spec, String[] args) {
    return parser(spec).execute(args);
  }

  static CommandLine parser(CommandSpec spec) {
    // Otherwise picocli loads the classes of all the types that it can convert to.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    addHelp(spec);
    return new CommandLine(spec)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((error, _) -> reportMisuse(error))
        .setExecutionExceptionHandler((error, command, _) -> reportFailure(error, command));
  }

  static String version() {
    String version = Commands.class.getPackage().getImplementationVersion();
    return Objects.requireNonNullElse(version, "(unpackaged)");
  }

  private static void addHelp(CommandSpec spec) {
    spec.version(spec.root().name() + " " + version())
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build())
        .addOption(
            OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
    for (CommandLine subcommand : spec.subcommands().values()) {
      addHelp(subcommand.getCommandSpec());
    }
  }

  private static int reportMisuse(ParameterException error) {
    CommandLine command = error.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().println(name + ": " + error.getMessage());
    UnmatchedArgumentException.printSuggestions(error, command.getErr());
    command.getErr().println("Try '" + name + " --help'.");
    return LaunchException.MISUSE;
  }

  private static int reportFailure(Exception error, CommandLine command) throws Exception {
    if (error instanceof LaunchException failure) {
      command
          .getErr()
          .println(
              command.getCommandSpec().qualifiedName()
                  + ": "
                  + OpenFiles.explain(String.valueOf(error.getMessage())));
      return failure.status();
    }
    throw error;
  }
}
