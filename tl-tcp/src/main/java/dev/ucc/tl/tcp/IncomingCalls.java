package dev.ucc.tl.tcp;

import dev.ucc.net.Acceptor;
import dev.ucc.net.Credentials;
import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the connections of higher ranks, whether or not this rank has asked for their links yet.
 */
final class IncomingCalls implements Acceptor.Owner<Connection>, AutoCloseable {
  final Acceptor<Connection> acceptor;

  private final TlEnvironment environment;
  private final List<ListeningSocket> sockets;

  /** Authenticated connections that no link has taken yet, by rank. */
  private final Map<Integer, Connection> admitted = new HashMap<>();

  /** The ranks whose links have taken a connection or given up. */
  private final BitSet settled = new BitSet();

  IncomingCalls(TlEnvironment environment, Credentials credentials, List<ListeningSocket> sockets) {
    this.environment = environment;
    this.sockets = sockets;
    acceptor = new Acceptor<>(credentials, environment.rank(), sockets, this);
  }

  /** Returns the means to wait for a rank's call. */
  Opener expect(int rank) {
    return new Expectation(rank);
  }

  @Override
  public boolean expects(int rank) {
    return rank > environment.rank() && rank < environment.size() && !settled.get(rank);
  }

  @Override
  public void admit(int rank, Connection connection) {
    discard(rank);
    admitted.put(rank, connection);
  }

  private void discard(int rank) {
    Connection connection = admitted.remove(rank);
    if (connection != null) {
      connection.close();
    }
  }

  @Override
  public void close() {
    acceptor.close();
    admitted.values().forEach(Connection::close);
  }

  private final class Expectation implements Opener {
    private final int rank;

    Expectation(int rank) {
      this.rank = rank;
    }

    @Override
    public @Nullable Connection advance(long nowNanos) throws IOException {
      Connection connection = admitted.remove(rank);
      String failure = acceptor.lastingFailure();
      if (connection != null) {
        settled.set(rank);
      } else if (failure != null) {
        throw new IOException(
            "cannot accept a connection from " + environment.describe(rank) + ": " + failure);
      }
      return connection;
    }

    @Override
    public String status() {
      List<String> addresses =
          sockets.stream().map(socket -> SocketAddresses.format(socket.address)).toList();
      return "waiting for its call on " + String.join(", ", addresses);
    }

    @Override
    public void cancel() {
      settled.set(rank);
      discard(rank);
    }
  }
}
