package dev.ucc.bootstrap;

import dev.ucc.ConfigException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A rank's connection to a {@link Lobby}. Use it on one thread. */
public final class LobbyGuest implements AutoCloseable {
  /**
   * What the lobby has said.
   *
   * @param values all ranks' values, or none if some rank is absent
   * @param last whether the wait is over
   */
  public record Answer(List<byte[]> values, List<Integer> absent, boolean last) {}

  private final FrameClient connection;
  private final Queue<byte[]> frames = new ArrayDeque<>();

  /** Tries each address once. */
  public LobbyGuest(List<InetSocketAddress> addresses, Secret secret)
      throws IOException, InterruptedException {
    connection = FrameClient.connect(Service.LOBBY, addresses, secret, 0);
  }

  /** Gives this rank's value. */
  public void enter(int rank, int size, byte[] value) {
    connection.send(new WireWriter().put(Lobby.ENTER).put(rank).put(size).put(value).toBytes());
  }

  /** Asks who is absent. When rank 0 gives up, that ends the wait of all. */
  public void roll(boolean givingUp) {
    connection.send(new WireWriter().put(givingUp ? Lobby.GIVE_UP : Lobby.ROLL).toBytes());
  }

  /**
   * Returns the next answer, or null if none has come after at most the given time.
   *
   * @throws IOException if the lobby has hung up
   */
  public @Nullable Answer poll(long limitMillis) throws IOException {
    try {
      if (frames.isEmpty()) {
        connection.receive(limitMillis, frames::add);
      }
    } catch (IOException e) {
      if (frames.isEmpty()) {
        throw e;
      }
    }
    if (frames.isEmpty()) {
      return null;
    }
    WireReader in = new WireReader(frames.remove());
    int kind = in.getInt();
    return switch (kind) {
      case Lobby.VALUES -> new Answer(in.getList(), List.of(), true);
      case Lobby.REFUSED -> throw new ConfigException("init: " + in.getString());
      default -> new Answer(List.of(), in.getInts(), kind == Lobby.GIVE_UP);
    };
  }

  @Override
  public void close() {
    connection.close();
  }
}
