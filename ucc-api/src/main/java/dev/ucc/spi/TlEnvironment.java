package dev.ucc.spi;

import java.util.concurrent.CompletableFuture;

/** What the core offers a transport's context. Ranks here are ranks of the context's world. */
public interface TlEnvironment {
  /** Returns this rank. */
  int rank();

  /** Returns the number of ranks in the job. */
  int size();

  /** Returns how many of the job's ranks are on this host. */
  default int localSize() {
    return size();
  }

  /**
   * Returns a name of letters, digits and hyphens that all ranks share and no other job has. Start
   * a file's name with {@code "ucc-" + jobId()}.
   */
  String jobId();

  /** Returns the settings, the transport's own among them. */
  Settings settings();

  /** Returns whether all ranks reach each other over loopback, so that none may listen beyond. */
  boolean loopbackOnly();

  /** Returns the interfaces and ports that the user allows. */
  default ListenPolicy listenPolicy() {
    return ListenPolicy.ANY;
  }

  /**
   * Returns which connections a transport that {@linkplain Transport#encrypts can} must encrypt.
   */
  default Encryption encryption() {
    return Encryption.AUTO;
  }

  /** Returns words for a message, such as {@code rank 2 (node3, pid 811)}. */
  String describe(int rank);

  /**
   * Publishes a value of up to 64 KiB, such as an address, for the peers to look up. Keys are
   * separate for each rank and transport, and have up to 128 characters.
   */
  void publish(String key, byte[] value);

  /**
   * Returns what a rank has published under a key, or will. It completes on another thread, which
   * then wakes the waiter: poll it rather than attach work to it.
   */
  CompletableFuture<byte[]> lookup(int rank, String key);

  /**
   * Returns the HMAC-SHA256 of a message under the job's secret, to prove membership of the job.
   */
  byte[] sign(byte[] message);

  /** Makes the core call {@link TlContext#progress} soon. Any thread may call this. */
  void wakeup();

  /** Fails every team with that rank. A link reports its own failure by throwing instead. */
  void peerFailed(int rank, String reason);
}
