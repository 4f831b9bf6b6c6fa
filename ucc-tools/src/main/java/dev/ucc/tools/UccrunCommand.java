package dev.ucc.tools;

import dev.ucc.tools.launch.Job;
import dev.ucc.tools.program.ClassPath;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.TypeConversionException;

/**
 * The {@code uccrun} command. Every job waits for it to start, so it builds picocli's model in code
 * and spares the reflection that annotations need.
 */
public final class UccrunCommand implements Callable<Integer> {
  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("uccrun");
  private final LaunchOptions options = new LaunchOptions(spec, 1);
  private final OptionSpec maxRestarts =
      OptionSpec.builder("--max-restarts")
          .paramLabel("K")
          .type(Integer.class)
          .converters(UccrunCommand::parseRestarts)
          .description(
              "After a failure, restart up to K times: a managed job's failed rank, or all ranks of another.")
          .build();
  private final OptionSpec keepGoing =
      OptionSpec.builder("--keep-going")
          .description(
              "Do not end the other ranks when one fails, so that they can go on without it.")
          .build();
  private final LighthouseOptions lighthouse;
  private final ObservationOptions observation;
  private final PositionalParamSpec command =
      PositionalParamSpec.builder()
          .paramLabel("PROGRAM")
          .arity("1..*")
          .required(true)
          .hideParamSyntax(true)
          .type(List.class)
          .auxiliaryTypes(String.class)
          .description(
              "A .java file, a .jar, a main class or any command. All that follows it is its own.")
          .build();

  private UccrunCommand() {
    spec.addOption(maxRestarts).addOption(keepGoing);
    lighthouse = new LighthouseOptions(spec);
    observation = new ObservationOptions(spec);
    spec.addPositional(command).parser().stopAtPositional(true);
    spec.usageMessage()
        .customSynopsis("uccrun [OPTION]... PROGRAM [ARGUMENT]...")
        .description("Starts the ranks of a job, here or on many hosts, and waits for them.")
        .sortOptions(false)
        .footer("%nExample: uccrun -n 4 examples/KMeans.java");
  }

  /** Runs the job that {@code args} describe, and exits with its status. */
  public static void main(String[] args) {
    System.exit(Commands.execute(spec(), args));
  }

  static CommandSpec spec() {
    return new UccrunCommand().spec;
  }

  @Override
  public Integer call() throws InterruptedException {
    List<String> words = command.getValue();
    var recovery =
        new Job.Recovery(
            Objects.requireNonNullElse(maxRestarts.getValue(), 0),
            Boolean.TRUE.equals(keepGoing.getValue()),
            lighthouse.limits());
    Job job =
        options.job(ClassPath.EMPTY, words.getFirst(), words.subList(1, words.size()), recovery);
    return options.run(job.with(observation.observation(job.ranks())));
  }

  private static int parseRestarts(String text) {
    if (!text.matches("0*[0-9]{1,6}")) {
      throw new TypeConversionException("'" + text + "' is not a number from 0 to 999999");
    }
    return Integer.parseInt(text);
  }
}
