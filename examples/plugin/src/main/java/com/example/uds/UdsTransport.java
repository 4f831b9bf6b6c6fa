package com.example.uds;

import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The provider. It offers links alone, and the core builds every collective from them. */
public final class UdsTransport implements Transport {
  static final Setting<Path> DIR =
      Setting.of(
          "UCC_TL_UDS_DIR",
          "/tmp",
          "The folder for sockets, which a host's ranks all see. Its path must be short.",
          Path::of);

  /** Creates the provider, as {@link java.util.ServiceLoader} does. */
  public UdsTransport() {}

  @Override
  public String name() {
    return "uds";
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
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(DIR);
  }

  @Override
  public Optional<String> unavailableReason(Settings settings) {
    return Optional.of(settings.get(DIR))
        .filter(folder -> !Files.isWritable(folder))
        .map(folder -> "cannot write to " + folder + "; set " + DIR);
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new UdsContext(environment);
  }
}
