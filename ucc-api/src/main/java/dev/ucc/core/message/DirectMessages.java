package dev.ucc.core.message;

import dev.ucc.spi.MessageBuffer;
import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The long messages that one link's transport moves between the users' own memory.
 *
 * <p>They go in pieces. For each, the receiver posts first, under a new tag, and sends that in a
 * GRANT. So both ends of a piece exist once its send does, and giving one up takes bounded time.
 * The sender follows a complete piece with an ACK, and only with that does the receiver count it: a
 * transport may have read memory that its sender had given up by then.
 */
final class DirectMessages {
  private static final long PIECE_BYTES = 32 << 20;

  /** The link's stream has the tags below. */
  private static final long FIRST_TAG = 2;

  /** One end of one piece. */
  private static final class Piece {
    final Transfer transfer;
    final Channel channel;
    final long tag;
    final long bytes;
    @Nullable MessageBuffer buffer;
    boolean confirmed;

    Piece(Transfer transfer, Channel channel, long tag) {
      this.transfer = transfer;
      this.channel = channel;
      this.tag = tag;
      long left = transfer.bytes - transfer.moved;
      bytes = left / Math.ceilDiv(left, PIECE_BYTES); // None is short.
    }
  }

  private final MessageLink link;
  private final List<Piece> pieces = new ArrayList<>();
  private long nextTag = FIRST_TAG;
  private long bytesSent;
  private long bytesReceived;

  DirectMessages(MessageLink link) {
    this.link = link;
  }

  /** Returns whether the transport can reach a transfer's memory. */
  boolean moves(Transfer transfer) {
    DeviceChunks device = transfer.device;
    return transfer.bytes > 0
        && (device == null ? transfer.memory.isNative() : link.moves(device.type));
  }

  /** Starts on the next piece of a receive. */
  void receive(Receive receive, Channel channel) {
    add(new Piece(receive, channel, nextTag));
    nextTag = nextTag == MessageLink.MAX_TAG ? FIRST_TAG : nextTag + 1;
  }

  /** Starts on the piece of a send that the receiver has posted for. */
  void send(Send send, Channel channel, long tag) throws IOException {
    if (tag < FIRST_TAG || tag > MessageLink.MAX_TAG || !moves(send)) {
      throw new IOException("the link delivered a grant that was not offered");
    }
    add(new Piece(send, channel, tag));
  }

  private void add(Piece piece) {
    pieces.add(piece);
    piece.transfer.direct = true;
  }

  /** Takes the sender's word that the current piece of a receive was sound. */
  void confirm(Transfer receive) {
    for (Piece piece : pieces) {
      piece.confirmed |= piece.transfer.equals(receive);
    }
  }

  boolean isBusy() {
    return !pieces.isEmpty();
  }

  /** Posts and completes what this thread may touch, and returns how many things it did. */
  int step() throws IOException {
    int work = 0;
    // A step may end any number of pieces, by failing a team. One that is passed over only waits.
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      try {
        work += piece.transfer.owner.mayTouch() && step(piece) ? 1 : 0;
      } catch (IllegalStateException e) {
        if (!piece.transfer.brokeBy(e)) {
          throw e;
        }
        work++;
      }
    }
    return work;
  }

  private boolean step(Piece piece) throws IOException {
    MessageBuffer buffer = piece.buffer;
    if (buffer == null) {
      return post(piece);
    }
    long moved = buffer.poll();
    if (moved == MessageBuffer.PENDING || (piece.transfer instanceof Receive && !piece.confirmed)) {
      return false;
    } else if (moved != piece.bytes) {
      throw new IOException("the link moved " + moved + " bytes of " + piece.bytes);
    }
    pieces.remove(piece);
    buffer.close();
    if (piece.transfer instanceof Receive receive) {
      bytesReceived += moved;
      receive.stored(moved);
      if (!receive.done) {
        receive(receive, piece.channel);
      }
    } else {
      bytesSent += moved;
      piece.channel.sentDirectly(piece.transfer, moved);
    }
    return true;
  }

  private boolean post(Piece piece) throws IOException {
    Transfer transfer = piece.transfer;
    DeviceChunks device = transfer.device;
    if (device != null && !device.isIdle(transfer.owner)) {
      return false;
    }
    MessageBuffer buffer =
        device == null
            ? link.wrap(transfer.memory.asSlice(transfer.offset, piece.bytes))
            : link.wrap(device.type, device.address + transfer.moved, piece.bytes);
    piece.buffer = buffer;
    if (transfer instanceof Receive receive) {
      buffer.receive(piece.tag);
      piece.channel.grantDirectly(receive, piece.tag);
    } else {
      buffer.send(piece.tag, piece.bytes);
    }
    return true;
  }

  /** Gives up a channel's pieces, whose memory is not touched afterwards. */
  void cancel(Channel channel) {
    for (int i = pieces.size() - 1; i >= 0; i--) {
      if (pieces.get(i).channel.equals(channel)) {
        MessageBuffer buffer = pieces.remove(i).buffer;
        if (buffer != null) {
          buffer.close();
        }
      }
    }
  }

  /** Forgets all pieces, whose buffers have been closed with the link. */
  void clear() {
    pieces.clear();
  }

  long bytesSent() {
    return bytesSent;
  }

  long bytesReceived() {
    return bytesReceived;
  }
}
