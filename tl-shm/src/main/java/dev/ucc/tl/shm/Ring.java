package dev.ucc.tl.shm;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;

/**
 * A stream of bytes from one writer to one reader, as records in shared memory that starts as
 * zeros.
 *
 * <pre>
 *   0  what the reader has finished: records in bits 63-32, and bytes of the data area in 31-0
 * 128  slots of 128 bytes, used round-robin, one a record
 *      the data area, used round-robin, and then room for one piece that runs over its end
 * </pre>
 *
 * A slot:
 *
 * <pre>
 * 0  the flag, written last. Bits 63-32: the record's number, from 1; 31-8: its bytes in the data
 *    area; 7-0: its bytes here, which come first. A record without bytes ends the stream.
 * 8  up to 120 bytes
 * </pre>
 *
 * <p>So a short write shares the flag's cache line. Data never lies where a flag does, so none can
 * be taken for one. Counts are {@code int}s that wrap round, and only their differences matter.
 */
abstract sealed class Ring {
  static final int MIN_DATA_BYTES = 16 * 1024;
  static final int MAX_DATA_BYTES = 256 * 1024;

  private static final long FINISHED = 0;
  private static final int SLOT_BYTES = 128;
  private static final int SLOT_ROOM = SLOT_BYTES - Long.BYTES;

  /** A long write is cut up, so that the reader copies one piece while the writer does the next. */
  private static final int PIECES = 16;

  final SharedMemory memory;
  final int dataBytes;
  final int slots;

  /** The records and the bytes of the data area that this end is done with. */
  int records;

  int position;

  private Ring(MemorySegment shared, int dataBytes) {
    memory = new SharedMemory(shared);
    this.dataBytes = dataBytes;
    slots = dataBytes / 4 / SLOT_BYTES;
  }

  /** Returns the size of a ring whose data area has so many bytes, which is a power of two. */
  static long byteSize(int dataBytes) {
    return (long) SLOT_BYTES + dataBytes / 4 + dataBytes + dataBytes / PIECES;
  }

  final long slot() {
    return SLOT_BYTES + (long) (records & (slots - 1)) * SLOT_BYTES;
  }

  final long data() {
    return SLOT_BYTES + (long) slots * SLOT_BYTES + (position & (dataBytes - 1));
  }

  static int padded(int bytes) {
    return (bytes + SegmentLayout.LINE_BYTES - 1) & -SegmentLayout.LINE_BYTES;
  }

  /** The end that writes. One thread at a time may call it. */
  static final class Writer extends Ring {
    /** What the reader was last seen to have finished. */
    long finished;

    Writer(MemorySegment shared, int dataBytes) {
      super(shared, dataBytes);
    }

    /** Returns the longest body that is written in one go. */
    int maxBodyBytes() {
      return dataBytes / 4;
    }

    /** Does what {@link dev.ucc.spi.Link#write} says. Of a usual frame it takes all or nothing. */
    @NotInlined
    int write(MemorySegment header, MemorySegment body, long offset, int length) {
      int headerBytes = (int) header.byteSize();
      if (length > SLOT_ROOM - headerBytes) {
        return writeLong(header, body, offset, length);
      } else if (headerBytes + length == 0 || !hasRoom(1, 0)) {
        return 0;
      }
      long at = slot() + Long.BYTES;
      SegmentCopy.copy(header, 0, memory.bytes, at, headerBytes);
      SegmentCopy.copy(body, offset, memory.bytes, at + headerBytes, length);
      publish(headerBytes + length, 0);
      return headerBytes + length;
    }

    @NotInlined
    private int writeLong(MemorySegment header, MemorySegment body, long offset, int length) {
      int inSlot = (int) Math.min(header.byteSize(), SLOT_ROOM);
      int bytes = inSlot < header.byteSize() ? 0 : Math.min(length, maxBodyBytes());
      if (!hasRoom(PIECES / 4, padded(bytes))) {
        return 0;
      }
      int piece = Math.min(bytes, dataBytes / PIECES);
      SegmentCopy.copy(body, offset, memory.bytes, data(), piece);
      SegmentCopy.copy(header, 0, memory.bytes, slot() + Long.BYTES, inSlot);
      publish(inSlot, piece);
      return inSlot + (piece == bytes ? piece : writeRest(body, offset, piece, bytes));
    }

    private int writeRest(MemorySegment body, long offset, int first, int bytes) {
      int done = first;
      try {
        for (int piece; (piece = Math.min(bytes - done, first)) != 0; done += piece) {
          SegmentCopy.copy(body, offset + done, memory.bytes, data(), piece);
          publish(0, piece);
        }
      } catch (IllegalStateException _) {
        // The body's arena has been closed. The caller must learn what has gone; its next call
        // throws.
      }
      return done;
    }

    /** Keeps one slot free for {@link #end}. */
    private boolean hasRoom(int moreRecords, int moreBytes) {
      if (!fits(moreRecords, moreBytes)) {
        finished = memory.acquire(FINISHED);
        return fits(moreRecords, moreBytes);
      }
      return true;
    }

    private boolean fits(int moreRecords, int moreBytes) {
      int spareSlots = slots - 1 - (records + moreRecords - (int) (finished >>> 32));
      return (spareSlots | (dataBytes - (position + moreBytes - (int) finished))) >= 0;
    }

    private void publish(int inSlot, int inData) {
      // Pairs with the acquire in Reader.read.
      memory.release(slot(), (long) (records + 1) << 32 | (long) inData << 8 | inSlot);
      records++;
      position += padded(inData);
    }

    /** Ends the stream. */
    void end() {
      publish(0, 0);
    }
  }

  /** The end that reads. One thread at a time may call it. */
  static final class Reader extends Ring {
    // Where the unread bytes of the current record go on, and how many do there.
    private long next;
    private int left;

    /** The record's bytes in the data area, and whether reading has got to those. */
    private int inData;

    private boolean pastSlot;

    Reader(MemorySegment shared, int dataBytes) {
      super(shared, dataBytes);
    }

    /** Does what {@link dev.ucc.spi.Link#read} says, for up to the rest of one record. */
    @NotInlined
    int read(MemorySegment destination, long offset, int length) {
      if (left == 0) {
        long flag = memory.acquire(slot());
        if ((int) (flag >>> 32) != records + 1) {
          return 0;
        } else if ((int) flag == 0) {
          return -1;
        }
        next = slot() + Long.BYTES;
        left = (int) flag & 0xFF;
        inData = (int) flag >>> 8;
        pastSlot = false;
        skip(0);
      }
      int count = Math.min(length, left);
      SegmentCopy.copy(memory.bytes, next, destination, offset, count);
      skip(count);
      return count;
    }

    private void skip(int count) {
      next += count;
      left -= count;
      if (left == 0 && !pastSlot) {
        pastSlot = true;
        next = data();
        left = inData;
      }
      if (left == 0) {
        position += padded(inData);
        records++;
        // Pairs with the acquire in Writer.hasRoom.
        memory.release(FINISHED, (long) records << 32 | (position & 0xFFFF_FFFFL));
      }
    }
  }
}
