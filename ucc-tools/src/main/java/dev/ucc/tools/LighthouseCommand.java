package dev.ucc.tools;

import dev.ucc.UccException;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.context.Startup;
import dev.ucc.managed.Lighthouse;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.monitor.JobFile;
import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.Settings;
import dev.ucc.tools.launch.HostAndPort;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.status.Dashboard;
import dev.ucc.tools.status.StatusSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The {@code ucc lighthouse} command, which runs a lighthouse or asks one for its status. */
final class LighthouseCommand implements Callable<Integer> {
  private static final int DEFAULT_PORT = 29510;
  private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(10);

  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("lighthouse");
  private final OptionSpec status =
      OptionSpec.builder("--status")
          .description("Ask a running one for its members, their steps and why a quorum waits.")
          .build();
  private final OptionSpec address =
      OptionSpec.builder("--address")
          .paramLabel("HOST:PORT")
          .type(String.class)
          .description(
              "Where it listens (default: UCC_LIGHTHOUSE, else port "
                  + DEFAULT_PORT
                  + " of loopback). Port 0 takes a free one.")
          .build();
  private final OptionSpec stateDirectory =
      OptionSpec.builder("--state-dir")
          .paramLabel("FOLDER")
          .type(String.class)
          .description(
              "Where it keeps the job's past (default: ucc in XDG_STATE_HOME, else in ~/.local/state).")
          .build();
  private final OptionSpec newJob =
      OptionSpec.builder("--new-job")
          .description("Forget the job that had this port and secret before.")
          .build();
  private final LighthouseOptions options;
  private final DashboardOptions dashboard;

  private LighthouseCommand() {
    List.of(status, address, stateDirectory, newJob).forEach(spec::addOption);
    options = new LighthouseOptions(spec);
    dashboard = new DashboardOptions(spec);
    spec.usageMessage()
        .description("Run the coordinator of a managed job, with the secret in UCC_SECRET.")
        .sortOptions(false);
  }

  static CommandSpec spec() {
    return new LighthouseCommand().spec;
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      if (Boolean.TRUE.equals(status.getValue())) {
        printStatus();
      } else {
        serve();
      }
      return 0;
    } catch (UccException e) {
      throw new LaunchException(LaunchException.FAILURE, String.valueOf(e.getMessage()));
    }
  }

  private void printStatus() {
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      if (!option.equals(status) && !option.equals(address)) {
        throw misuse(option.longestName() + " is for running a lighthouse, not for --status");
      }
    }
    System.out.println(Lighthouse.status(address(), secret(), STATUS_TIMEOUT));
  }

  private void serve() throws InterruptedException {
    Limits limits = options.limits();
    Lighthouse.Builder builder =
        Lighthouse.builder(secret())
            .address(address())
            .stateDirectory(stateDirectory())
            .minReplicas(limits.minReplicas())
            .joinTimeout(Duration.ofNanos(limits.joinTimeoutNanos()))
            .heartbeatTimeout(Duration.ofNanos(limits.heartbeatTimeoutNanos()));
    if (Boolean.TRUE.equals(newJob.getValue())) {
      builder.newJob();
    }
    try (Lighthouse lighthouse = builder.start()) {
      System.out.println("UCC_LIGHTHOUSE=" + SocketAddresses.format(lighthouse.address()));
      long step = lighthouse.status().step();
      if (step > 0) {
        System.err.println(
            "ucc: going on with the job that is recorded in %s, at step %s; --new-job forgets it"
                .formatted(stateDirectory(), step));
      }
      letPeopleLook(lighthouse.address());
      Thread.currentThread().join(); // Only a signal ends it.
    }
  }

  private void letPeopleLook(InetSocketAddress listening) {
    InetSocketAddress here =
        listening.getAddress().isAnyLocalAddress()
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), listening.getPort())
            : listening;
    var job =
        new JobFile(
            ProcessHandle.current().pid(),
            "ucc lighthouse",
            "",
            SocketAddresses.format(here),
            secret());
    Settings settings = Startup.catalog(Map.of(), List.of()).configuration();
    Optional<InetSocketAddress> page = dashboard.address();
    if (page.isPresent()) {
      var source =
          new StatusSource(
              job.toString(),
              Optional.empty(),
              Optional.of(here),
              secret(),
              settings.get(CoreSettings.ENCRYPT));
      System.err.println(
          "ucc: the dashboard is at " + new Dashboard(page.get(), source::read).link());
    }
    try {
      if (settings.get(CoreSettings.STATUS)) {
        job.publish().toFile().deleteOnExit();
      }
    } catch (IOException e) {
      System.err.println("ucc: ucc status will need --address: " + e.getMessage());
    }
  }

  private Path stateDirectory() {
    String given = stateDirectory.getValue();
    if (given != null) {
      return Path.of(given);
    } else if (!variable("XDG_STATE_HOME").isEmpty()) {
      return Path.of(variable("XDG_STATE_HOME"), "ucc");
    }
    String home = variable("HOME").isEmpty() ? System.getProperty("user.home") : variable("HOME");
    return Path.of(home, ".local", "state", "ucc");
  }

  private InetSocketAddress address() {
    String text = Objects.requireNonNullElse(address.getValue(), variable("UCC_LIGHTHOUSE"));
    try {
      return text.isEmpty()
          ? new InetSocketAddress(InetAddress.getLoopbackAddress(), DEFAULT_PORT)
          : HostAndPort.parse(text);
    } catch (IllegalArgumentException e) {
      throw misuse(String.valueOf(e.getMessage()));
    }
  }

  private String secret() {
    String secret = variable("UCC_SECRET");
    if (secret.isEmpty()) {
      throw misuse(
          "set UCC_SECRET to the secret that the lighthouse and its members share;"
              + " 'openssl rand -hex 32' makes one");
    }
    return secret;
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "").strip();
  }

  private ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
