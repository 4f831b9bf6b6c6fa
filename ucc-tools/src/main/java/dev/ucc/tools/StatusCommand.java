package dev.ucc.tools;

import dev.ucc.config.CoreSettings;
import dev.ucc.config.Words;
import dev.ucc.core.context.Startup;
import dev.ucc.monitor.JobFile;
import dev.ucc.spi.Encryption;
import dev.ucc.tools.launch.HostAndPort;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.status.JobStatus;
import dev.ucc.tools.status.StatusJson;
import dev.ucc.tools.status.StatusSource;
import dev.ucc.tools.status.StatusText;
import java.io.Console;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;

/** The {@code ucc status} command, which shows what the ranks of running jobs are doing. */
final class StatusCommand implements Callable<Integer> {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("status");
  private final OptionSpec stacks = flag("--stacks", "Show where the ranks' threads are.");
  private final OptionSpec watch =
      flag("--watch", "Show it again each second, until the jobs have ended.");
  private final OptionSpec json = flag("--json", "Print a line of JSON for each job.");
  private final OptionSpec address =
      OptionSpec.builder("--address")
          .paramLabel("HOST:PORT")
          .type(InetSocketAddress.class)
          .converters(DashboardOptions::parseAddress)
          .description("Ask the store or the lighthouse there, with the secret in UCC_SECRET.")
          .build();
  private final PositionalParamSpec pid =
      PositionalParamSpec.builder()
          .paramLabel("JOB")
          .arity("0..1")
          .type(Long.class)
          .description("Show only the job with this number.")
          .build();

  private StatusCommand() {
    spec.addOption(stacks).addOption(watch).addOption(json).addOption(address).addPositional(pid);
    spec.usageMessage()
        .description("Show what the ranks of your jobs on this host are doing.")
        .sortOptions(false);
  }

  static CommandSpec spec() {
    return new StatusCommand().spec;
  }

  private static OptionSpec flag(String name, String description) {
    return OptionSpec.builder(name).description(description).build();
  }

  private static boolean isOn(OptionSpec flag) {
    return Boolean.TRUE.equals(flag.getValue());
  }

  @Override
  public Integer call() throws InterruptedException {
    List<StatusSource> sources = sources();
    List<StatusSource> live = show(sources, "does not answer");
    boolean allAnswered = live.size() == sources.size();
    while (isOn(watch) && !live.isEmpty() && !System.out.checkError()) {
      Thread.sleep(PERIOD);
      live = show(live, "has ended, or does not answer");
    }
    return allAnswered ? 0 : LaunchException.FAILURE;
  }

  /** Prints the jobs, and returns those that have answered. */
  private List<StatusSource> show(List<StatusSource> sources, String silence)
      throws InterruptedException {
    List<StatusSource> live = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (StatusSource source : sources) {
      try {
        JobStatus status = source.read(isOn(stacks));
        texts.add(
            isOn(json) ? StatusJson.of(status).toString() : StatusText.of(status, isOn(stacks)));
        live.add(source);
      } catch (IOException e) {
        System.err.println(
            "ucc status: " + Words.printable(source + " " + silence + ": " + e.getMessage()));
      }
    }
    if (!texts.isEmpty()) {
      boolean redraws = isOn(watch) && !isOn(json) && isTerminal();
      System.out.println(
          (redraws ? CLEAR_SCREEN : "") + String.join(isOn(json) ? "\n" : "\n\n", texts));
    }
    return live;
  }

  private List<StatusSource> sources() throws InterruptedException {
    InetSocketAddress given = address.getValue();
    Long wanted = pid.getValue();
    Encryption encryption =
        Startup.catalog(Map.of(), List.of()).configuration().get(CoreSettings.ENCRYPT);
    if (given != null) {
      String secret = Objects.requireNonNullElse(System.getenv("UCC_SECRET"), "").strip();
      if (secret.isEmpty() || wanted != null) {
        throw new ParameterException(
            spec.commandLine(), "--address needs the job's secret in UCC_SECRET, and no JOB");
      }
      return List.of(StatusSource.at(given, secret, encryption));
    }
    try {
      List<StatusSource> found =
          JobFile.list().stream()
              .filter(job -> wanted == null || job.pid() == wanted)
              .map(
                  job ->
                      new StatusSource(
                          job.toString(),
                          parse(job.store()),
                          parse(job.lighthouse()),
                          job.secret(),
                          encryption))
              .toList();
      if (found.isEmpty()) {
        throw new LaunchException(
            LaunchException.FAILURE,
            (wanted == null ? "no job of yours" : "no job " + wanted)
                + " has its launcher, rank 0 or lighthouse on this host; for one elsewhere, give --address");
      }
      return found;
    } catch (IOException e) {
      throw new LaunchException("cannot list your jobs", e);
    }
  }

  private static Optional<InetSocketAddress> parse(String address) {
    return address.isEmpty() ? Optional.empty() : Optional.of(HostAndPort.parse(address));
  }

  private static boolean isTerminal() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }
}
