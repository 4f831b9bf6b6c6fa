package dev.ucc.core.message;

import dev.ucc.jit.NotInlined;
import dev.ucc.spi.Link;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one link's frames. It reads a header, has its channel match it, and then reads the body
 * straight to its receive. Only a body that has no place yet goes to a {@link Packet}.
 */
final class FrameReader {
  /** Finds the channel that a frame is for. */
  interface Channels {
    Channel find(long team, int use);
  }

  /** Keeps one busy link from starving the others. */
  private static final int MAX_STEPS = 16;

  private final Link link;

  private final Channels channels;
  private final PacketPool pool;
  private final long[] words = new long[FrameHeader.WORDS + 1];
  private final MemorySegment header = MemorySegment.ofArray(words);
  private final Envelope envelope = new Envelope();
  private int headerBytes;
  private int headerLength = FrameHeader.BYTES;
  private int bodyLeft;
  private @Nullable Channel channel;

  /** Where the rest of the body goes: to the packet if there is one, and else to the receive. */
  private @Nullable Packet packet;

  private @Nullable Receive receive;
  private boolean ended;
  private long bytesRead;

  FrameReader(Link link, int peer, Channels channels, PacketPool pool) {
    this.link = link;

    this.channels = channels;
    this.pool = pool;
    envelope.source = peer;
  }

  long bytesRead() {
    return bytesRead;
  }

  /** Returns whether the peer has said goodbye. */
  boolean hasEnded() {
    return ended;
  }

  /**
   * Reads up to the end of one frame, and returns whether anything had come. Stopping there lets a
   * caller post its next receive before the next message is read.
   */
  boolean read() throws IOException {
    boolean worked = false;
    if (bodyLeft == 0) {
      int count = link.read(header, headerBytes, headerLength - headerBytes);
      if (count == 0) {
        return false;
      }
      headerBytes += counted(count);
      if (headerBytes < headerLength) {
        return true;
      } else if (headerBytes == FrameHeader.BYTES
          && FrameHeader.kind(words[0]) == FrameHeader.ADDRESS) {
        headerLength += Long.BYTES;
        return true;
      }
      headerBytes = 0;
      headerLength = FrameHeader.BYTES;
      beginFrame();
      worked = true;
    }
    for (int steps = 0; bodyLeft > 0 && steps < MAX_STEPS && readBody(); steps++) {
      worked = true;
    }
    return worked;
  }

  private int counted(int count) throws IOException {
    if (count < 0) {
      throw new EOFException("it closed its connection");
    }
    bytesRead += count;
    return count;
  }

  @NotInlined
  private void beginFrame() throws IOException {
    long lead = words[0];
    int kind = FrameHeader.kind(lead);
    int use = (int) lead & FrameHeader.COLLECTIVE;
    int bytes = FrameHeader.bodyBytes(lead);
    boolean hasBody = kind <= FrameHeader.OFFER || kind == FrameHeader.DATA;
    if (bytes > (hasBody ? FrameHeader.MAX_BODY_BYTES : 0)) {
      throw new IOException("the link delivered a damaged frame of kind " + kind);
    } else if (kind == FrameHeader.GOODBYE) {
      ended = true;
      return;
    }
    Channel from = channel;
    if (from == null || from.team != words[FrameHeader.TEAM] || from.use != use) {
      from = channels.find(words[FrameHeader.TEAM], use);
      channel = from;
    }
    bodyLeft = bytes;
    if (from.closed) {
      return;
    } else if (kind == FrameHeader.OFFER || kind == FrameHeader.ADDRESS) {
      envelope.address = kind == FrameHeader.ADDRESS ? words[FrameHeader.ADDRESS_WORD] : 0;
      beginMessage(from, FrameHeader.argument(lead));
      return;
    }
    from.onCredit(FrameHeader.argument(lead));
    long first = words[FrameHeader.FIRST];
    int second = (int) words[FrameHeader.SECOND];
    switch (kind) {
      case FrameHeader.EAGER -> beginMessage(from, Envelope.EAGER);
      case FrameHeader.GRANT ->
          from.onGrant(first, second, words[FrameHeader.THIRD], words[FrameHeader.LENGTH]);
      case FrameHeader.ACK -> from.onAck(first, second, words[FrameHeader.LENGTH]);
      case FrameHeader.DATA -> {
        receive = from.receiver(first);
        if (bytes > receive.granted - receive.moved) {
          throw new IOException("the link delivered more data than was asked for");
        }
      }
      default -> {} // A CREDIT frame has nothing else.
    }
  }

  @NotInlined
  private void beginMessage(Channel from, int offer) {
    Envelope message = envelope;
    message.channel = from;
    message.offer = offer;
    message.bodyBytes = bodyLeft;
    message.label0 = words[FrameHeader.FIRST];
    message.label1 = words[FrameHeader.SECOND];
    message.label2 = words[FrameHeader.THIRD];
    message.length = words[FrameHeader.LENGTH];
    from.arrived++;
    int tag = from.use == 0 ? message.tag() : 0;
    Receive matched = from.matcher.take(message, tag);
    if (matched == null) {
      Packet early = pool.take(bodyLeft);
      early.copyFrom(message);
      early.complete = bodyLeft == 0;
      packet = bodyLeft == 0 ? null : early;
      from.matcher.keep(early, tag);
    } else if (matched.match(message)) {
      if (bodyLeft == 0) {
        matched.stored(0);
      } else {
        receive = matched;
      }
      if (offer != Envelope.EAGER) {
        from.connection.flush(); // The grant travels while the first part is read.
      }
    }
  }

  /** Reads once, and returns whether that gave anything. */
  @NotInlined
  private boolean readBody() throws IOException {
    Receive to = receive;
    boolean wanted = !Objects.requireNonNull(channel).closed;
    if (to == null || !wanted || !to.takes(bodyLeft)) {
      return readToPacket(wanted);
    }
    int count;
    try {
      count = link.read(to.memory, to.offset, bodyLeft);
    } catch (IllegalStateException e) {
      if (!to.brokeBy(e)) {
        throw e;
      }
      receive = null;
      return true;
    }
    if (count != 0) {
      bodyLeft -= counted(count);
      receive = bodyLeft == 0 ? null : to;
      to.stored(count);
    }
    return count != 0;
  }

  private boolean readToPacket(boolean wanted) throws IOException {
    Packet to = packet;
    if (to == null) {
      to = pool.take(bodyLeft);
      packet = to;
      if (receive != null && wanted) {
        receive.hold(to);
      }
      receive = null;
    }
    int count = counted(link.read(to.memory, to.bodyBytes - bodyLeft, bodyLeft));
    bodyLeft -= count;
    if (bodyLeft == 0) {
      packet = null;
      to.complete = true;
      if (to.receiver != null && wanted) {
        to.receiver.resume();
      }
    }
    return count != 0;
  }
}
