package dev.ucc.tl.tcp;

import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/** Provides the transport {@code tcp}: links between any ranks, and no collectives of its own. */
public final class TcpTransport implements Transport {
  static final Setting<String> IFACE =
      ListenPolicy.interfacesSetting(
          "UCC_TL_TCP_IFACE",
          "The interfaces to listen on, best first: names (eth0, ib*) or subnets (10.1.0.0/16),"
              + " separated by commas. A leading ^ excludes them instead. A job on one host always"
              + " uses loopback.");

  static final Setting<String> PORT_RANGE =
      ListenPolicy.portsSetting(
          "UCC_TL_TCP_PORT_RANGE",
          "The ports to listen on, such as 50000-50099. Allow one for each rank on a host, and one"
              + " for the job's store.");

  /** Creates the provider, as {@link java.util.ServiceLoader} does. */
  public TcpTransport() {}

  @Override
  public String name() {
    return "tcp";
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return 10;
  }

  @Override
  public boolean crossesHosts() {
    return true;
  }

  @Override
  public boolean encrypts() {
    return true;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(IFACE, PORT_RANGE);
  }

  @Override
  public Optional<ListenPolicy> listenPolicy(Settings settings) {
    return Optional.of(policy(settings));
  }

  static ListenPolicy policy(Settings settings) {
    return ListenPolicy.of(settings, IFACE, PORT_RANGE);
  }

  @Override
  public List<String> describe(Settings settings) {
    return List.of(Backend.describe(), "addresses for other hosts: " + addresses(settings));
  }

  private static String addresses(Settings settings) {
    try {
      return String.join(
          ", ", policy(settings).addresses().stream().map(InetAddress::getHostAddress).toList());
    } catch (IOException e) {
      return "none; " + e.getMessage();
    }
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new TcpContext(environment, Backend.BEST, System::nanoTime);
  }
}
