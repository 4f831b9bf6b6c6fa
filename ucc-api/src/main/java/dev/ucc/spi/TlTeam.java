package dev.ucc.spi;

import java.io.IOException;
import java.util.Optional;

/** A transport's state for one team. The core runs one collective of a team at a time. */
public interface TlTeam extends AutoCloseable {
  /**
   * The team of a transport that has links alone. It needs no init, so its members need not agree
   * on one. If a transport gives this to one member, it must give it to all.
   */
  TlTeam LINKS_ONLY = new TlTeam() {};

  /**
   * Takes one step of lazy initialisation, without waiting for other ranks. The core starts on it
   * at the first collective that selects this transport, and repeats the call until it returns
   * true.
   *
   * @throws IOException if it fails; then every member closes this team and takes its next
   *     transport
   */
  default boolean init() throws IOException {
    return true;
  }

  /** Tells that {@link #init} has succeeded on every member. */
  default void initAgreed() {}

  /**
   * Returns the task that runs one of the transport's {@linkplain Transport#algorithms own
   * algorithms}. The core asks once, after init, and uses the task for call after call.
   */
  default TlTask task(TlAlgorithm algorithm) {
    throw new UnsupportedOperationException("this transport has no algorithm " + algorithm.name());
  }

  /**
   * Tells that a call has been posted which {@link #launch} will get, unless init or the team fails
   * first. The posting thread calls this, so a device can keep the order of posting across teams.
   */
  default void reserveLaunch(DeviceCall call) {}

  /**
   * Hands a call to a device, for an algorithm that {@linkplain TlAlgorithm#launches launches}. All
   * members launch the same calls in the same order, and a call may be launched while earlier ones
   * still run. The call is valid until the launch is closed, but has no signature or reducer yet.
   */
  default TlLaunch launch(TlAlgorithm algorithm, TlCall call) throws IOException {
    throw new UnsupportedOperationException("this transport cannot launch " + algorithm.name());
  }

  /**
   * Reserves zeroed memory that the other members can read directly, after init. Every member calls
   * this in the same order.
   *
   * @return empty if this transport has no such memory
   * @throws IOException if there is no room; all members then use plain memory
   */
  default Optional<TlAllocation> allocate(long bytes) throws IOException {
    return Optional.empty();
  }

  /** Releases everything, whether or not init has run, without waiting for other ranks. */
  @Override
  default void close() {}
}
