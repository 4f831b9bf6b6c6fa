package dev.ucc.tl.ucx;

import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Provides the transport {@code ucx}. Until a call selects it, it loads nothing of UCX. */
public final class UcxTransport implements Transport {
  static final Setting<String> LIBRARY =
      Setting.of(
          "UCC_TL_UCX_LIBRARY",
          "libucp.so.0",
          "UCX's library: a path, or a name on the system's library path.",
          UcxTransport::parseLibrary);

  /** Linux lists every RDMA adapter here, those of RoCE and EFA too. */
  private static final String DEVICES = "/sys/class/infiniband";

  /** Creates the provider, as {@link java.util.ServiceLoader} does. */
  public UcxTransport() {}

  private static String parseLibrary(String text) {
    if (text.isBlank() || text.indexOf(0) >= 0) {
      throw new IllegalArgumentException("expected a file, such as /usr/lib/libucp.so.0");
    }
    return text.strip();
  }

  @Override
  public String name() {
    return "ucx";
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return 20;
  }

  @Override
  public boolean crossesHosts() {
    return true;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(LIBRARY);
  }

  @Override
  public Optional<String> unavailableReason(Settings settings) {
    return System.getProperty("os.name", "").equals("Linux")
        ? Optional.empty()
        : Optional.of("UCX needs Linux");
  }

  @Override
  public DefaultUse defaultUse() {
    return rdmaDevices().isEmpty() ? DefaultUse.NOWHERE : DefaultUse.BETWEEN_HOSTS;
  }

  /** A container sees its host's adapters in {@code /sys}, but can use them only through /dev. */
  private static List<String> rdmaDevices() {
    String[] names = new File("/dev/infiniband").exists() ? new File(DEVICES).list() : null;
    return names == null ? List.of() : List.of(names);
  }

  @Override
  public List<String> describe(Settings settings) {
    List<String> devices = rdmaDevices().stream().sorted().toList();
    List<String> lines = new ArrayList<>();
    lines.add("RDMA devices: " + (devices.isEmpty() ? "none" : String.join(", ", devices)));
    try {
      Ucp ucp = Ucp.load(settings.get(LIBRARY));
      lines.add("UCX " + ucp.version() + ", from " + settings.get(LIBRARY));
      long context = ucp.init(1, 1);
      try {
        lines.add("its transports and devices: " + String.join(", ", ucp.resources(context)));
        lines.add("messages on CUDA memory: " + (ucp.movesCuda(context) ? "direct" : "staged"));
      } finally {
        ucp.cleanUp(context);
      }
    } catch (IOException e) {
      lines.add(String.valueOf(e.getMessage()));
    }
    return lines;
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new UcxContext(environment);
  }
}
