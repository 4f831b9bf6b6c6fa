package dev.ucc.tools;

import dev.ucc.managed.protocol.Limits;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options of a command that runs a lighthouse. */
final class LighthouseOptions {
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

  LighthouseOptions(CommandSpec spec) {
    spec.addOption(minReplicas).addOption(joinTimeout).addOption(heartbeatTimeout);
  }

  Limits limits() {
    return new Limits(
        Objects.requireNonNullElse(minReplicas.getValue(), Limits.DEFAULT.minReplicas()),
        nanos(joinTimeout, Limits.DEFAULT.joinTimeoutNanos()),
        nanos(heartbeatTimeout, Limits.DEFAULT.heartbeatTimeoutNanos()));
  }

  private static long nanos(OptionSpec option, long otherwise) {
    Duration time = option.getValue();
    return time == null ? otherwise : TimeUnit.NANOSECONDS.convert(time);
  }
}
