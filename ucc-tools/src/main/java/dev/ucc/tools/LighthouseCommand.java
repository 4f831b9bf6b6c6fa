package dev.ucc.tools;

import dev.ucc.UccException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.managed.Lighthouse;
import dev.ucc.tools.launch.HostAndPort;
import dev.ucc.tools.program.LaunchException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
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
  private final OptionSpec minReplicas =
      LaunchOptions.count("Form no quorum of fewer than N members (default: 1).", "--min-replicas");
  private final OptionSpec joinTimeout =
      LaunchOptions.time(
          "How long a quorum waits for live members that have not asked (default: 60s).",
          "--join-timeout");
  private final OptionSpec heartbeatTimeout =
      LaunchOptions.time(
          "How long a member may be silent before it counts as dead (default: 5s).",
          "--heartbeat-timeout");

  private LighthouseCommand() {
    List.of(status, address, minReplicas, joinTimeout, heartbeatTimeout).forEach(spec::addOption);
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
    for (OptionSpec option : List.of(minReplicas, joinTimeout, heartbeatTimeout)) {
      if (option.getValue() != null) {
        throw misuse(option.longestName() + " is for running a lighthouse, not for --status");
      }
    }
    System.out.println(Lighthouse.status(address(), secret(), STATUS_TIMEOUT));
  }

  private void serve() throws InterruptedException {
    Lighthouse.Builder builder = Lighthouse.builder(secret()).address(address());
    Optional.ofNullable(minReplicas.<Integer>getValue()).ifPresent(builder::minReplicas);
    Optional.ofNullable(joinTimeout.<Duration>getValue()).ifPresent(builder::joinTimeout);
    Optional.ofNullable(heartbeatTimeout.<Duration>getValue()).ifPresent(builder::heartbeatTimeout);
    try (Lighthouse lighthouse = builder.start()) {
      System.out.println("UCC_LIGHTHOUSE=" + Rendezvous.format(lighthouse.address()));
      Thread.currentThread().join(); // Only a signal ends it.
    }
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
