package dev.ucc.core.link;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One team's end of all links. It exists as soon as a peer sends, perhaps before the team does. */
public final class Port {
  private record Early(Connection from, Note note) {}

  /** A collective's frame that no receive has started for: its sender and its signature. */
  public record Unclaimed(int peer, long word0, long word1, long word2) {}

  private final long team;
  private final long window;
  private final IdentityHashMap<Connection, Stream[]> streams = new IdentityHashMap<>(4);
  private final List<Early> early = new ArrayList<>();
  private @Nullable BiConsumer<Connection, Note> listener;
  private boolean closed;

  Port(long team, long window) {
    this.team = team;
    this.window = window;
  }

  /** Returns the bytes that a sender may be ahead of a receiver, for each stream. */
  public long window() {
    return window;
  }

  /** Returns the stream of {@link Stream#COLLECTIVES} or {@link Stream#MESSAGES} over a link. */
  public Stream stream(Connection connection, int kind) {
    Stream[] pair = streams.get(connection);
    if (pair == null) {
      pair =
          new Stream[] {
            new Stream(connection, team, Stream.COLLECTIVES, window),
            new Stream(connection, team, Stream.MESSAGES, window)
          };
      if (closed) {
        pair[kind].close();
      } else {
        streams.put(connection, pair);
      }
    }
    return pair[kind];
  }

  /** Returns the oldest such frame of each link. */
  public List<Unclaimed> unclaimed() {
    List<Unclaimed> frames = new ArrayList<>();
    for (Map.Entry<Connection, Stream[]> each : streams.entrySet()) {
      long[] words = each.getValue()[Stream.COLLECTIVES].unclaimed();
      if (words.length > 0) {
        frames.add(new Unclaimed(each.getKey().peer(), words[0], words[1], words[2]));
      }
    }
    return frames;
  }

  /** Sets who gets the notes, starting with those that have already come. */
  public void listen(BiConsumer<Connection, Note> listener) {
    this.listener = listener;
    for (Early each : early) {
      listener.accept(each.from(), each.note());
    }
    early.clear();
  }

  void deliver(Connection from, Note note) {
    if (listener != null) {
      listener.accept(from, note);
    } else if (!closed) {
      early.add(new Early(from, note));
    }
  }

  /** Drops all transfers, and from now on all that arrives. */
  public void close() {
    closed = true;
    listener = null;
    for (Stream[] pair : streams.values()) {
      pair[Stream.COLLECTIVES].close();
      pair[Stream.MESSAGES].close();
    }
    streams.clear();
  }
}
