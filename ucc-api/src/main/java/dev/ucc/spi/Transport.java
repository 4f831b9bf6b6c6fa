package dev.ucc.spi;

import dev.ucc.MemoryType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A transport's provider, found by {@link java.util.ServiceLoader}. Name the class both in {@code
 * provides} and in {@code META-INF/services}, so that the class path finds it too.
 *
 * <p>A provider is created in every job, used or not. It holds no state, and loads nothing heavy
 * before {@link TlContext#connect} or {@link TlTeam#init}.
 */
public interface Transport {
  /**
   * The version of this SPI. A later release raises it when it offers plugins more, and still loads
   * those of every earlier version.
   */
  int SPI_VERSION = 2;

  /** Returns the name that settings use: lower-case letters and digits, such as {@code tcp}. */
  String name();

  /** Returns {@link #SPI_VERSION}, which the compiler copies into the plugin. */
  int spiVersion();

  /** Returns the score unless it is tuned. The highest wins: shm has 40, tcp 10. */
  int defaultScore();

  /** Returns whether it joins ranks on different hosts. */
  boolean crossesHosts();

  /**
   * Returns whether it encrypts and authenticates its data as {@link TlEnvironment#encryption}
   * says. With {@code UCC_ENCRYPT=yes}, only such a transport crosses hosts.
   */
  default boolean encrypts() {
    return false;
  }

  /**
   * Returns whether {@link TlContext#connect} is implemented. Links get every collective from the
   * shared algorithms, and carry users' messages.
   */
  default boolean offersLinks() {
    return true;
  }

  /**
   * Returns the transport's own collectives. Unless tuned, a call takes the first that {@linkplain
   * TlAlgorithm#suits suits} it, and else a shared algorithm over the links.
   */
  default List<TlAlgorithm> algorithms() {
    return List.of();
  }

  /** Returns why the transport cannot serve such a call at all. By default it needs host memory. */
  default Optional<String> refusal(CallShape call) {
    return call.memoryType().equals(MemoryType.HOST)
        ? Optional.empty()
        : Optional.of("it serves host memory only");
  }

  /** Returns what its reductions promise. The conformance kit holds it to these. */
  default Set<Promise> promises() {
    return Promise.all();
  }

  /**
   * Returns its settings, each named {@code UCC_TL_<NAME>_...}. The core adds {@code TUNE} and
   * {@code LAZY_INIT}.
   */
  default List<Setting<?>> settings() {
    return List.of();
  }

  /**
   * Returns where its settings allow it to listen, if it has such settings. The job's store and the
   * library's other listeners keep to the policy of the best transport that has one.
   */
  default Optional<ListenPolicy> listenPolicy(Settings settings) {
    return Optional.empty();
  }

  /** Returns why it cannot work in this process, from a check that costs next to nothing. */
  default Optional<String> unavailableReason(Settings settings) {
    return Optional.empty();
  }

  /**
   * Returns where it is chosen unless {@code UCC_TLS} names it, from a check that costs next to
   * nothing. Hosts may differ only in whether they answer {@link DefaultUse#NOWHERE}.
   */
  default DefaultUse defaultUse() {
    return DefaultUse.EVERYWHERE;
  }

  /**
   * Returns lines for {@code ucc info}, such as which fast paths are on. No job calls this, so it
   * may load libraries to find out.
   */
  default List<String> describe(Settings settings) {
    return List.of();
  }

  /**
   * Opens a context's access to a kind of device memory, if this plugin knows it. The core asks at
   * the first such buffer, even if the transport itself is excluded or unavailable.
   */
  default Optional<DeviceMemory> openMemory(MemoryType memoryType, Settings settings)
      throws IOException {
    return Optional.empty();
  }

  /** Creates this rank's context. It opens no connection. */
  TlContext createContext(TlEnvironment environment);
}
