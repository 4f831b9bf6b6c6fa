package dev.ucc.tools;

import dev.ucc.tools.launch.HostAndPort;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** The options of a command that can serve the dashboard. */
final class DashboardOptions {
  private final OptionSpec wanted =
      OptionSpec.builder("--dashboard")
          .description("Serve a live page and /metrics, on a free port of loopback.")
          .build();
  private final OptionSpec address =
      OptionSpec.builder("--dashboard-address")
          .paramLabel("HOST:PORT")
          .type(InetSocketAddress.class)
          .converters(DashboardOptions::parseAddress)
          .description("Serve them there instead.")
          .build();

  DashboardOptions(CommandSpec spec) {
    spec.addOption(wanted).addOption(address);
  }

  /** Returns where to serve it, if anywhere. */
  Optional<InetSocketAddress> address() {
    InetSocketAddress given = address.getValue();
    return given == null && Boolean.TRUE.equals(wanted.getValue())
        ? Optional.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        : Optional.ofNullable(given);
  }

  static InetSocketAddress parseAddress(String text) {
    try {
      return HostAndPort.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(String.valueOf(e.getMessage()));
    }
  }
}
