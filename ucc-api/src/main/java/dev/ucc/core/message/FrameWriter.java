package dev.ucc.core.message;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Writes one link's frames: grants and credit first, then a frame for each channel in turn.
 *
 * <p>What the link leaves of a frame is copied aside. Any thread can then finish it, even after its
 * call has failed, so one team never blocks the link for the others.
 */
final class FrameWriter {
  /** Keeps one long message from starving the reading, and other links. */
  private static final int MAX_FRAMES = 4;

  private static final MemorySegment NOTHING = MemorySegment.NULL;

  private final Link link;
  private final int pieceBytes;
  private final long[] words = new long[FrameHeader.WORDS];
  private final MemorySegment header = MemorySegment.ofArray(words);
  private final ArrayDeque<Channel> channels = new ArrayDeque<>();

  /** The headers of the frames without a body that wait, from {@link #controlStart} on. */
  private long[] control = new long[4 * FrameHeader.WORDS];

  private int controlStart;
  private int controlEnd;
  private MemorySegment rest = NOTHING;
  private long restStart;
  private long restEnd;
  private boolean goodbyeDue;
  private long bytesWritten;

  /** Whether anything may wait to be written. */
  boolean busy;

  FrameWriter(Link link) {
    this.link = link;
    pieceBytes = Math.clamp(link.maxBodyBytes(), 1, FrameHeader.MAX_BODY_BYTES);
  }

  /** Returns the longest body that the link takes in one write. */
  int pieceBytes() {
    return pieceBytes;
  }

  /** Returns the longest body of any frame. */
  int bodyLimit() {
    return Math.max(pieceBytes, FrameHeader.MIN_BODY_LIMIT);
  }

  long bytesWritten() {
    return bytesWritten;
  }

  void enlist(Channel channel) {
    if (!channel.enlisted) {
      channels.addLast(channel);
      channel.enlisted = true;
      busy = true;
    }
  }

  /** Queues a frame without a body. */
  void addControl(long lead, long team, long first, long second, long third, long length) {
    if (controlEnd == control.length) {
      int waiting = controlEnd - controlStart;
      long[] moved = 2 * waiting > control.length ? new long[2 * control.length] : control;
      System.arraycopy(control, controlStart, moved, 0, waiting);
      control = moved;
      controlStart = 0;
      controlEnd = waiting;
    }
    control[controlEnd] = lead;
    control[controlEnd + FrameHeader.TEAM] = team;
    control[controlEnd + FrameHeader.FIRST] = first;
    control[controlEnd + FrameHeader.SECOND] = second;
    control[controlEnd + FrameHeader.THIRD] = third;
    control[controlEnd + FrameHeader.LENGTH] = length;
    controlEnd += FrameHeader.WORDS;
    busy = true;
  }

  void sayGoodbye() {
    goodbyeDue = true;
    busy = true;
  }

  /** Sets all of the next header but its first word. */
  void label(long team, long first, long second, long third, long length) {
    words[FrameHeader.TEAM] = team;
    words[FrameHeader.FIRST] = first;
    words[FrameHeader.SECOND] = second;
    words[FrameHeader.THIRD] = third;
    words[FrameHeader.LENGTH] = length;
  }

  /**
   * Offers a frame, and returns whether the link took any of it. The body is then no longer needed.
   *
   * @throws IllegalStateException if the body's arena is closed; nothing was written
   */
  boolean write(long lead, MemorySegment body, long offset, int bytes) throws IOException {
    words[0] = lead;
    int taken = link.write(header, body, offset, Math.min(bytes, pieceBytes));
    bytesWritten += taken;
    if (taken == FrameHeader.BYTES + bytes) {
      busy |= !link.flush();
      return true;
    } else if (taken > 0) {
      keepRest(taken, body, offset, bytes);
    }
    return taken > 0;
  }

  private void keepRest(int taken, MemorySegment body, long offset, int bytes) throws IOException {
    int headerLeft = Math.max(0, FrameHeader.BYTES - taken);
    int bodyTaken = Math.max(0, taken - FrameHeader.BYTES);
    if (rest.byteSize() < FrameHeader.BYTES + bytes) {
      long room =
          Math.max(FrameHeader.MIN_BODY_LIMIT, Long.highestOneBit(2L * Math.max(1, bytes) - 1));
      rest = Arena.ofAuto().allocate(FrameHeader.BYTES + room, 64);
    }
    SegmentCopy.copy(header, FrameHeader.BYTES - headerLeft, rest, 0, headerLeft);
    try {
      SegmentCopy.copy(body, offset + bodyTaken, rest, headerLeft, bytes - bodyTaken);
    } catch (IllegalStateException e) {
      throw new IOException("a buffer was freed in the middle of a frame", e);
    }
    restStart = 0;
    restEnd = (long) headerLeft + bytes - bodyTaken;
    busy = true;
  }

  /** Writes what the link takes, and returns whether it took anything. */
  @NotInlined
  boolean flush() throws IOException {
    long before = bytesWritten;
    boolean room = writeRest();
    while (room && controlStart < controlEnd) {
      System.arraycopy(control, controlStart, words, 0, FrameHeader.WORDS);
      room = write(words[0], NOTHING, 0, 0);
      controlStart += room ? FrameHeader.WORDS : 0;
      room &= restStart == restEnd;
    }
    if (controlStart == controlEnd) {
      controlStart = 0;
      controlEnd = 0;
    }
    for (int frames = 0; room && frames < MAX_FRAMES && !channels.isEmpty(); ) {
      Channel channel = channels.removeFirst();
      if (channel.hasOutput()) {
        room = channel.writeNext() && restStart == restEnd;
        frames++;
      }
      channel.enlisted = false;
      if (channel.hasOutput()) {
        enlist(channel);
      }
    }
    if (room && goodbyeDue && channels.isEmpty()) {
      goodbyeDue = !write(FrameHeader.GOODBYE, NOTHING, 0, 0);
    }
    busy =
        !link.flush()
            || restStart != restEnd
            || controlEnd != 0
            || goodbyeDue
            || !channels.isEmpty();
    return bytesWritten != before;
  }

  /** Returns whether all of the last frame is out. */
  private boolean writeRest() throws IOException {
    for (int taken = 1; restStart != restEnd && taken > 0; ) {
      taken = link.write(NOTHING, rest, restStart, (int) Math.min(restEnd - restStart, pieceBytes));
      bytesWritten += taken;
      restStart += taken;
    }
    return restStart == restEnd;
  }
}
