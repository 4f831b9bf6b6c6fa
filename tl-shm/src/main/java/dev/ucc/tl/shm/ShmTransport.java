package dev.ucc.tl.shm;

import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The transport {@code shm}, for ranks on one host. */
public final class ShmTransport implements Transport {
  static final Setting<Path> DIR =
      Setting.of(
          "UCC_TL_SHM_DIR",
          "/dev/shm",
          "The folder for shared memory files, which should be a tmpfs that a host's ranks all see.",
          ShmTransport::parseFolder);

  static final Setting<ReadPeers> READ_PEERS =
      Setting.of(
          "UCC_TL_SHM_READ_PEERS",
          "auto",
          "Whether to read large buffers straight from other ranks with process_vm_readv, where that is allowed: yes, no, or auto for whenever it measures quicker than copies.",
          ReadPeers::parse);

  /** Creates the provider, as {@link java.util.ServiceLoader} does. */
  public ShmTransport() {}

  private static Path parseFolder(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("expected a folder, such as /dev/shm");
    }
    return Path.of(text);
  }

  @Override
  public String name() {
    return "shm";
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return 40;
  }

  @Override
  public boolean crossesHosts() {
    return false;
  }

  @Override
  public List<TlAlgorithm> algorithms() {
    return ShmAlgorithm.ALL;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(DIR, READ_PEERS);
  }

  @Override
  public Optional<String> unavailableReason(Settings settings) {
    Path folder = settings.get(DIR);
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Optional.of("it needs POSIX files");
    }
    return Files.isDirectory(folder) && Files.isWritable(folder)
        ? Optional.empty()
        : Optional.of(folder + " is no writable folder; set " + DIR + " to one");
  }

  @Override
  public List<String> describe(Settings settings) {
    Path folder = settings.get(DIR);
    return List.of(
        "files in "
            + folder
            + ", which has "
            + (folder.toFile().getUsableSpace() >> 20)
            + " MiB free",
        "process_vm_readv: "
            + (settings.get(READ_PEERS) != ReadPeers.NO
                ? PeerReader.describe()
                : "off, by " + READ_PEERS));
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new ShmContext(environment);
  }
}
