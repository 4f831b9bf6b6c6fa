package dev.ucc.core.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Writes one link's frames: notes first, then a frame for each stream in turn.
 *
 * <p>What the link leaves of a frame is copied aside. Any thread can then finish it, even after its
 * call has failed, so one team never blocks the link for the others.
 */
final class FrameWriter {
  private final Link link;
  private final int maxBodyBytes;
  private final MemorySegment header = Arena.ofAuto().allocate(FrameHeader.BYTES, 64);
  private final MemorySegment nothing = header.asSlice(0, 0);
  private final ArrayDeque<Note> notes = new ArrayDeque<>();
  private final ArrayDeque<Stream> streams = new ArrayDeque<>();
  private boolean goodbyeDue;
  private long bytesWritten;

  private MemorySegment rest = nothing;
  private long restStart;
  private long restEnd;
  private @Nullable Stream restOfStream;
  private @Nullable Note restOfNote;

  FrameWriter(Link link) {
    this.link = link;
    maxBodyBytes = link.maxBodyBytes();
  }

  long bytesWritten() {
    return bytesWritten;
  }

  void add(Note note) {
    notes.addLast(note);
  }

  void enlist(Stream stream) {
    if (!stream.enlisted) {
      stream.enlisted = true;
      streams.addLast(stream);
    }
  }

  void sayGoodbye() {
    goodbyeDue = true;
  }

  boolean isIdle() {
    return streams.isEmpty() && notes.isEmpty() && restStart == restEnd && !goodbyeDue;
  }

  /** Writes what the link takes, and returns whether it took anything. */
  boolean flush() throws IOException {
    long before = bytesWritten;
    boolean room = restStart == restEnd || writeRest();
    while (room && !notes.isEmpty()) {
      room = writeNote(notes.getFirst());
    }
    for (int turns = streams.size(); room && turns > 0; turns--) {
      Stream stream = streams.removeFirst();
      stream.enlisted = false;
      room = writeFrame(stream);
      if (stream.nextSend() != null || stream.owesCredit()) {
        enlist(stream);
      }
    }
    if (room && goodbyeDue) {
      FrameHeader.put(header, FrameHeader.GOODBYE, 0, 0, 0);
      goodbyeDue = !write(nothing, 0, 0);
    }
    return bytesWritten != before;
  }

  private boolean writeNote(Note note) throws IOException {
    FrameHeader.put(header, FrameHeader.NOTE, note.body().length, note.team(), 0);
    FrameHeader.putWords(header, note.word0(), note.word1(), note.word2(), note.blockBytes());
    if (!write(MemorySegment.ofArray(note.body()), 0, note.body().length)) {
      return false;
    }
    restOfNote = notes.removeFirst();
    return endFrame();
  }

  private boolean writeFrame(Stream stream) throws IOException {
    Transfer send = stream.nextSend();
    if (send == null || stream.allowance() < 0 || !send.isMovable()) {
      return !stream.owesCredit() || writeCredit(stream);
    }
    int bytes = (int) Math.min(send.room, Math.min(maxBodyBytes, stream.allowance()));
    Transfer.Owner owner = send.owner;
    FrameHeader.put(
        header, FrameHeader.DATA + stream.kind, bytes, stream.team, stream.currentLimit());
    FrameHeader.putWords(
        header, owner.signature(0), owner.signature(1), owner.signature(2), send.blockBytes());
    long before = bytesWritten;
    try {
      if (!write(send.memory, send.offset, bytes)) {
        return false;
      }
    } catch (IllegalStateException e) {
      stream.broke(send, e);
      if (bytesWritten != before) {
        throw new IOException("a buffer was freed in the middle of a frame", e);
      }
      return true;
    }
    stream.committed(send, bytes);
    restOfStream = stream;
    return endFrame();
  }

  private boolean writeCredit(Stream stream) throws IOException {
    FrameHeader.put(
        header, FrameHeader.CREDIT + stream.kind, 0, stream.team, stream.currentLimit());
    if (!write(nothing, 0, 0)) {
      return false;
    }
    stream.committed(null, 0);
    return endFrame();
  }

  /** Offers the header and a body. Returns false if the link took none, and else keeps the rest. */
  private boolean write(MemorySegment body, long offset, int bytes) throws IOException {
    int taken = link.write(header, body, offset, Math.min(bytes, maxBodyBytes));
    bytesWritten += taken;
    if (taken > 0 && taken < FrameHeader.BYTES + bytes) {
      int headerTaken = Math.min(taken, FrameHeader.BYTES);
      int headerLeft = FrameHeader.BYTES - headerTaken;
      int bodyTaken = taken - headerTaken;
      if (rest.byteSize() == 0) {
        long longest = Math.max(maxBodyBytes, Note.MAX_BODY_BYTES);
        rest = Arena.ofAuto().allocate(FrameHeader.BYTES + longest, 64);
      }
      MemorySegment.copy(header, JAVA_BYTE, headerTaken, rest, JAVA_BYTE, 0, headerLeft);
      MemorySegment.copy(
          body, JAVA_BYTE, offset + bodyTaken, rest, JAVA_BYTE, headerLeft, bytes - bodyTaken);
      restStart = 0;
      restEnd = (long) headerLeft + bytes - bodyTaken;
    }
    return taken > 0;
  }

  private boolean writeRest() throws IOException {
    int taken =
        link.write(nothing, rest, restStart, (int) Math.min(restEnd - restStart, maxBodyBytes));
    bytesWritten += taken;
    restStart += taken;
    return endFrame();
  }

  /** If all of the current frame is out, tells its sender and returns true. */
  private boolean endFrame() {
    if (restStart != restEnd) {
      return false;
    }
    Stream stream = restOfStream;
    Note note = restOfNote;
    restOfStream = null;
    restOfNote = null;
    if (stream != null) {
      stream.written();
    } else if (note != null && note.onWritten() != null) {
      note.onWritten().run();
    }
    return true;
  }
}
