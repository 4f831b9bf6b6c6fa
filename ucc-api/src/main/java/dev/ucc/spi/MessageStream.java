package dev.ucc.spi;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes over tagged messages. Each write is copied to a registered buffer and sent as
 * one message, and an empty message ends the stream.
 *
 * <p>A transport may take in messages faster than they are read. So a writer stays within a window,
 * and the reader sends an empty message with another tag for each quarter of it that it has read.
 */
final class MessageStream implements Link {
  private static final long DATA_TAG = 0;
  private static final long CREDIT_TAG = 1;
  private static final int BODY_BYTES = 64 << 10;
  private static final int BUFFER_BYTES = 128 + BODY_BYTES;
  private static final int MAX_SENDS = 4;
  private static final int RECEIVES = 2;
  private static final int WINDOW_BYTES = 4 << 20;
  private static final int CREDIT_BYTES = WINDOW_BYTES / 4;

  /** What a waiting message costs beyond its data. */
  private static final int OVERHEAD_BYTES = 256;

  /** A registered buffer. */
  private record Slot(MemorySegment memory, MessageBuffer buffer) {}

  private final MessageLink link;
  private final List<Slot> sends = new ArrayList<>();
  private final List<Slot> receives = new ArrayList<>();
  private @Nullable MessageBuffer creditOut;
  private @Nullable MessageBuffer creditIn;
  private long credit = WINDOW_BYTES;
  private long owed;

  /** Which receive is the oldest, and how much of its message has been read. */
  private int oldest;

  private int position;
  private boolean closed;

  MessageStream(MessageLink link) {
    this.link = link;
  }

  @Override
  public boolean open() throws IOException {
    if (creditIn == null && link.open()) {
      for (int i = 0; i < RECEIVES; i++) {
        receives.add(register(BUFFER_BYTES));
        receives.getLast().buffer.receive(DATA_TAG);
      }
      creditIn = register(1).buffer;
      creditIn.receive(CREDIT_TAG);
    }
    return creditIn != null;
  }

  private Slot register(int bytes) throws IOException {
    MemorySegment memory = Arena.ofAuto().allocate(bytes, 64);
    return new Slot(memory, link.register(memory));
  }

  @Override
  public int maxBodyBytes() {
    return BODY_BYTES;
  }

  @Override
  @NotInlined
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    int headerBytes = (int) header.byteSize();
    int bodyBytes = Math.min(length, BUFFER_BYTES - headerBytes);
    int bytes = headerBytes + bodyBytes;
    Slot slot = bytes == 0 ? null : freeSlot();
    if (slot == null) {
      link.progress();
      return 0;
    }
    SegmentCopy.copy(header, 0, slot.memory, 0, headerBytes);
    SegmentCopy.copy(body, offset, slot.memory, headerBytes, bodyBytes);
    slot.buffer.send(DATA_TAG, bytes);
    credit -= bytes + OVERHEAD_BYTES;
    return bytes;
  }

  private @Nullable Slot freeSlot() throws IOException {
    if (credit <= 0) {
      MessageBuffer returned = Objects.requireNonNull(creditIn);
      if (returned.poll() == MessageBuffer.PENDING) {
        return null;
      }
      credit += CREDIT_BYTES;
      returned.receive(CREDIT_TAG);
    }
    for (int i = 0; i < sends.size(); i++) {
      if (sends.get(i).buffer.poll() != MessageBuffer.PENDING) {
        return sends.get(i);
      }
    }
    if (sends.size() == MAX_SENDS) {
      return null;
    }
    sends.add(register(BUFFER_BYTES));
    return sends.getLast();
  }

  /** A send that is not complete may need this process's help. */
  @Override
  public boolean flush() throws IOException {
    for (int i = 0; i < sends.size(); i++) {
      if (sends.get(i).buffer.poll() == MessageBuffer.PENDING) {
        return false;
      }
    }
    return true;
  }

  @Override
  @NotInlined
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    returnCredit();
    Slot slot = receives.get(oldest);
    long bytes = slot.buffer.poll();
    if (bytes == MessageBuffer.PENDING) {
      link.progress();
      bytes = slot.buffer.poll();
    }
    if (bytes <= 0) {
      return bytes == 0 ? -1 : 0;
    }
    int count = (int) Math.min(length, bytes - position);
    SegmentCopy.copy(slot.memory, position, destination, offset, count);
    position += count;
    if (position == bytes) {
      position = 0;
      oldest = (oldest + 1) % RECEIVES;
      owed += bytes + OVERHEAD_BYTES;
      slot.buffer.receive(DATA_TAG);
    }
    return count;
  }

  private void returnCredit() throws IOException {
    if (owed < CREDIT_BYTES) {
      return;
    } else if (creditOut == null) {
      creditOut = register(1).buffer;
    } else if (creditOut.poll() == MessageBuffer.PENDING) {
      return;
    }
    creditOut.send(CREDIT_TAG, 0);
    owed -= CREDIT_BYTES;
  }

  @Override
  public boolean ready() {
    try {
      return owed >= CREDIT_BYTES || receives.get(oldest).buffer.poll() != MessageBuffer.PENDING;
    } catch (IOException _) {
      return true; // The read throws it.
    }
  }

  @Override
  public boolean hasCheapReads() {
    return true;
  }

  @Override
  public Optional<MessageLink> messages() {
    return Optional.of(link);
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (link) {
      if (creditIn != null) {
        register(1).buffer.send(DATA_TAG, 0);
      }
    } catch (IOException _) {
      // The link has broken, which tells the peer as much.
    }
  }

  @Override
  public String toString() {
    return link.toString();
  }
}
