package dev.ucc.bootstrap;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Rank 0's server for one allgather, where no launcher offers one. Once it has answered, it hangs
 * up on all who come: they are early for the program's next context, and will try again.
 */
public final class Lobby implements AutoCloseable {
  /** The first number of each frame, both ways. */
  static final int ENTER = 0;

  static final int ROLL = 1;
  static final int GIVE_UP = 2;
  static final int VALUES = 3;
  static final int REFUSED = 4;

  private static final long LINGER_SECONDS = 10;

  private final int size;
  private final FrameServer server;
  private final CountDownLatch emptied = new CountDownLatch(1);
  private volatile boolean over;

  // These belong to the server's thread.
  private final Map<FrameChannel, Integer> guests = new HashMap<>();
  private final SortedMap<Integer, byte[]> values = new TreeMap<>();
  private final BitSet everCame = new BitSet();

  /** Serves on bound sockets, which it owns from here on. */
  public Lobby(List<ServerSocketChannel> listeners, int size, String secret) throws IOException {
    this.size = size;
    server = new FrameServer(Service.LOBBY, listeners, secret, new Handler());
    server.start();
  }

  /** Stops, once the ranks have read the answer if there is one. */
  @Override
  public void close() {
    try {
      if (over) {
        var _ = emptied.await(LINGER_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      server.close();
    }
  }

  private void enter(FrameChannel from, int rank, int itsSize, byte[] value) {
    if (itsSize != size || rank < 0 || rank >= size) {
      refuse(
          from, "this is rank %d of %d, but the job has %d ranks".formatted(rank, itsSize, size));
    } else if (values.putIfAbsent(rank, value) != null) {
      refuse(from, "another process is rank " + rank + " already");
    } else {
      guests.put(from, rank);
      everCame.set(rank);
      if (values.size() == size) {
        finish(new WireWriter().put(VALUES).put(List.copyOf(values.values())).toBytes());
      }
    }
  }

  private static void refuse(FrameChannel to, String reason) {
    to.sendFrame(new WireWriter().put(REFUSED).put(reason).toBytes());
  }

  private void finish(byte[] answer) {
    over = true;
    for (FrameChannel guest : guests.keySet()) {
      guest.sendFrame(answer);
    }
  }

  /** One that came and left is blamed only once all have come: it may have tired of waiting. */
  private byte[] absent(int kind) {
    boolean allCame = everCame.cardinality() == size;
    List<Integer> ranks = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      if (allCame ? !values.containsKey(rank) : !everCame.get(rank)) {
        ranks.add(rank);
      }
    }
    return new WireWriter().put(kind).putInts(ranks).toBytes();
  }

  private final class Handler implements FrameServer.Handler {
    @Override
    public void frame(FrameChannel from, byte[] frame) {
      if (over) {
        if (!guests.containsKey(from)) {
          from.close();
        }
        return;
      }
      WireReader in = new WireReader(frame);
      switch (in.getInt()) {
        case ENTER -> enter(from, in.getInt(), in.getInt(), in.getBytes());
        case ROLL -> from.sendFrame(absent(ROLL));
        case GIVE_UP -> {
          if (guests.getOrDefault(from, -1) == 0) {
            finish(absent(GIVE_UP));
          } else {
            from.sendFrame(absent(GIVE_UP));
          }
        }
        default -> throw new IllegalArgumentException("not a request to a lobby");
      }
    }

    @Override
    public void closed(FrameChannel channel, Exception cause) {
      Integer rank = guests.remove(channel);
      if (rank != null) {
        values.remove(rank);
      }
      if (over && guests.isEmpty()) {
        emptied.countDown();
      }
    }

    @Override
    public long tick() {
      return 0;
    }
  }
}
