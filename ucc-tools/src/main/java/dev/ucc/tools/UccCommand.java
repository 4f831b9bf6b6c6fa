package dev.ucc.tools;

import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.MpiApi;
import dev.ucc.tools.program.RankJvm;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The {@code ucc} command. To add a subcommand, list its spec in {@link #subcommands}; it gets
 * {@code --help} and the reporting of errors from {@link Commands}. One that starts ranks gives its
 * spec to {@link LaunchOptions}.
 */
public final class UccCommand {
  private UccCommand() {}

  /** Runs the subcommand that {@code args} name, and exits. */
  public static void main(String[] args) {
    System.exit(Commands.execute(spec(), args));
  }

  static CommandSpec spec() {
    CommandSpec spec = CommandSpec.create().name("ucc");
    spec.usageMessage()
        .description("Tools for UCC, collective communication for the JVM.")
        .synopsisSubcommandLabel("COMMAND");
    for (CommandSpec subcommand : subcommands()) {
      spec.addSubcommand(subcommand.name(), subcommand);
    }
    return spec;
  }

  private static List<CommandSpec> subcommands() {
    return List.of(
        InfoCommand.spec(),
        PerfCommand.spec(),
        StatusCommand.spec(),
        LighthouseCommand.spec(),
        classPath(),
        printing(
            "jvm-flags",
            "Print the JVM flags that turn on the fast paths.",
            () -> String.join(" ", RankJvm.FAST_PATH_FLAGS)));
  }

  private static CommandSpec classPath() {
    OptionSpec api =
        OptionSpec.builder("--mpi")
            .paramLabel("API")
            .type(String.class)
            .defaultValue("open-mpi")
            .description("Give the package mpi as in open-mpi (the default) or in mpj.")
            .build();
    return printing(
            "classpath",
            "Print the class path of the library.",
            () -> ClassPath.library(MpiApi.named(api.getValue())).toString())
        .addOption(api);
  }

  private static CommandSpec printing(String name, String description, Supplier<String> line) {
    Runnable print = () -> System.out.println(line.get());
    CommandSpec spec = CommandSpec.wrapWithoutInspection(print).name(name);
    spec.usageMessage().description(description);
    return spec;
  }
}
