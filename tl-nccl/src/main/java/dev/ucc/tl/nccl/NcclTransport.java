package dev.ucc.tl.nccl;

import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.spi.Promise;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The transport {@code nccl}, for buffers on CUDA devices. Until a call has such a buffer, it loads
 * neither JCuda nor CUDA nor NCCL.
 */
public final class NcclTransport implements Transport {
  static final Setting<String> LIBRARY =
      Setting.of(
          "UCC_TL_NCCL_LIBRARY",
          "libnccl.so.2",
          "The NCCL library: a path, or a name on the system's library path.",
          NcclTransport::parseLibrary);

  static final Setting<Duration> INIT_TIMEOUT =
      Setting.ofDuration(
          "UCC_TL_NCCL_INIT_TIMEOUT",
          "2m",
          "How long NCCL may take to make a team's communicator, once all ranks have arrived, and again to connect it. After that the team stages its calls through the host.");

  /** Creates the provider, as {@link java.util.ServiceLoader} does. */
  public NcclTransport() {}

  private static String parseLibrary(String text) {
    if (text.isBlank() || text.indexOf(0) >= 0) {
      throw new IllegalArgumentException("expected a file, such as /usr/lib/libnccl.so.2");
    }
    return text.strip();
  }

  @Override
  public String name() {
    return "nccl";
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return 50;
  }

  @Override
  public boolean crossesHosts() {
    return true;
  }

  @Override
  public boolean offersLinks() {
    return false;
  }

  @Override
  public List<TlAlgorithm> algorithms() {
    return NcclAlgorithm.ALL;
  }

  @Override
  public Optional<String> refusal(CallShape call) {
    ReduceOp op = call.op();
    if (!call.memoryType().equals(MemoryType.CUDA)) {
      return Optional.of("it serves CUDA memory only");
    } else if (op != null && Reduction.of(call.type(), op) == null) {
      return Optional.of("NCCL has no exact " + op + " of " + call.type());
    }
    return Optional.empty();
  }

  @Override
  public Set<Promise> promises() {
    return Set.of(Promise.SAME_ON_ALL_RANKS);
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(LIBRARY, INIT_TIMEOUT);
  }

  @Override
  public Optional<String> unavailableReason(Settings settings) {
    return System.getProperty("os.name", "").equals("Linux")
        ? Optional.empty()
        : Optional.of("NCCL needs Linux");
  }

  @Override
  public List<String> describe(Settings settings) {
    return GpuReport.describe(settings.get(LIBRARY));
  }

  @Override
  public Optional<DeviceMemory> openMemory(MemoryType memoryType, Settings settings)
      throws IOException {
    try {
      return memoryType.equals(MemoryType.CUDA) ? Optional.of(new CudaMemory()) : Optional.empty();
    } catch (LinkageError e) {
      throw withoutJcuda(e);
    }
  }

  static IOException withoutJcuda(LinkageError e) {
    return new IOException("JCuda (org.jcuda:jcuda) is missing or cannot load: " + e, e);
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new NcclContext(environment);
  }
}
