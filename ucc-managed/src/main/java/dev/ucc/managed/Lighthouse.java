package dev.ucc.managed;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** The coordinator of a managed job. */
public final class Lighthouse implements AutoCloseable {
  private Lighthouse() {}

  /** Starts to describe a lighthouse that admits holders of the secret. */
  public static Builder builder(String secret) {
    return new Builder();
  }

  /** Asks a running lighthouse for its status; throws UccException if it cannot. */
  public static Status status(InetSocketAddress address, String secret, Duration timeout) {
    throw new UnsupportedOperationException();
  }

  public InetSocketAddress address() {
    throw new UnsupportedOperationException();
  }

  public Status status() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}

  /** Defaults: a free loopback port, 1 replica, 60 s to join, 5 s of silence. */
  public static final class Builder {
    private Builder() {}

    public Builder address(InetSocketAddress address) {
      return this;
    }

    public Builder minReplicas(int minReplicas) {
      return this;
    }

    public Builder joinTimeout(Duration timeout) {
      return this;
    }

    public Builder heartbeatTimeout(Duration timeout) {
      return this;
    }

    /** Throws UccException if it cannot listen. */
    public Lighthouse start() {
      throw new UnsupportedOperationException();
    }
  }

  /** A snapshot; {@code toString} is the text for people, in lines, without a final newline. */
  public interface Status {
    long quorumId();

    long step();

    List<String> members();

    List<String> quorum();

    /** Empty if nothing waits. */
    String waitingFor();
  }
}
