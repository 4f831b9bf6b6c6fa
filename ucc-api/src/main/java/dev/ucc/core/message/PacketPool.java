package dev.ucc.core.message;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A context's spare packets, by sizes that are powers of two. */
final class PacketPool {
  private static final int SMALLEST_LOG2 = 4;
  private static final int LARGEST_LOG2 = 20;
  private static final long KEPT_BYTES = 4 << 20;

  /** About what a packet takes beside its body. */
  private static final int OVERHEAD_BYTES = 256;

  private final @Nullable Packet[] spare = new Packet[LARGEST_LOG2 + 1];
  private long keptBytes;

  /** Returns an empty packet for a body of so many bytes. */
  Packet take(long bytes) {
    int log2 = log2(bytes);
    Packet packet = log2 > LARGEST_LOG2 ? null : spare[log2];
    if (packet == null) {
      packet =
          new Packet(
              log2 > LARGEST_LOG2
                  ? Arena.ofAuto().allocate(bytes)
                  : MemorySegment.ofArray(new long[1 << (log2 - 3)]));
    } else {
      spare[log2] = packet.next;
      keptBytes -= (1L << log2) + OVERHEAD_BYTES;
      packet.next = null;
    }
    packet.bodyBytes = bytes;
    packet.taken = 0;
    packet.complete = false;
    return packet;
  }

  void give(Packet packet) {
    int log2 = log2(packet.bodyBytes);
    if (log2 <= LARGEST_LOG2 && keptBytes < KEPT_BYTES) {
      keptBytes += (1L << log2) + OVERHEAD_BYTES;
      packet.channel = null;
      packet.receiver = null;
      packet.ownSend = null;
      packet.next = spare[log2];
      spare[log2] = packet;
    }
  }

  private static int log2(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_LOG2) - 1);
  }
}
