package dev.ucc.bootstrap;

import dev.ucc.net.FrameChannel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store's connections to the ranks of one world. Use on the store's thread. */
final class Roster {
  /** A request that waits for its answer. */
  record Asker(int rank, int request) {}

  private final @Nullable FrameChannel[] channels;
  private final boolean[] joined;

  Roster(int size) {
    channels = new FrameChannel[size];
    joined = new boolean[size];
  }

  int size() {
    return channels.length;
  }

  /** Returns the rank if it is one of this world, or throws. */
  int checked(int rank) {
    return checked(rank, size());
  }

  static int checked(int rank, int size) {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException("rank " + rank + " is outside this job of " + size);
    }
    return rank;
  }

  void add(int rank, FrameChannel channel) {
    channels[rank] = channel;
    joined[rank] = true;
  }

  void remove(int rank) {
    channels[rank] = null;
  }

  boolean hasJoined(int rank) {
    return joined[rank];
  }

  boolean isConnected(int rank) {
    return channels[rank] != null;
  }

  List<Integer> absent() {
    List<Integer> absent = new ArrayList<>();
    for (int rank = 0; rank < size(); rank++) {
      if (!joined[rank]) {
        absent.add(rank);
      }
    }
    return absent;
  }

  /** Sends to a rank, unless it is gone. */
  void send(int rank, Message message) {
    send(List.of(rank), message);
  }

  void send(Iterable<Integer> ranks, Message message) {
    byte[] frame = FrameChannel.framed(MessageCodec.encode(message));
    for (int rank : ranks) {
      FrameChannel channel = channels[rank];
      if (channel != null) {
        channel.send(frame);
      }
    }
  }

  /** Answers many requests with one copy of the values in the store's memory. */
  void answer(List<Asker> askers, List<byte[]> values) {
    byte[] frame = FrameChannel.framed(MessageCodec.encode(new Message.Values(0, values)));
    int rest = Integer.BYTES + MessageCodec.VALUES_OFFSET;
    for (Asker asker : askers) {
      FrameChannel channel = channels[asker.rank()];
      if (channel != null) {
        ByteBuffer head = ByteBuffer.wrap(Arrays.copyOf(frame, rest));
        channel.send(head.putInt(rest - Integer.BYTES, asker.request()));
        channel.send(ByteBuffer.wrap(frame, rest, frame.length - rest));
      }
    }
  }

  void sendToAll(Message message) {
    byte[] frame = FrameChannel.framed(FrameCompression.pack(MessageCodec.encode(message)));
    for (FrameChannel channel : channels) {
      if (channel != null) {
        channel.send(frame);
      }
    }
  }
}
