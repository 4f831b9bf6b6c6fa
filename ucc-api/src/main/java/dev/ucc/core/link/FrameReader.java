package dev.ucc.core.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.spi.Link;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Reads one link's frames. Small ones come through a buffer, many in one read; a large body goes
 * straight to its receive.
 */
final class FrameReader {
  private static final int BUFFER_BYTES = 33 * 1024;
  private static final int DIRECT_BYTES = 4096;

  /** What to ask for after a large body, since the next one should not pass the buffer either. */
  private static final int CAUTIOUS_BYTES = 2048;

  /** Keeps one busy link from starving the others. */
  private static final int MAX_READS = 8;

  private final Link link;
  private final Connection connection;
  private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES, 64);
  private int start;
  private int end;
  private int bodyLeft;
  private boolean lastWasLarge;
  private @Nullable Stream stream;
  private @Nullable Note note;
  private boolean ended;
  private long bytesRead;

  FrameReader(Link link, Connection connection) {
    this.link = link;
    this.connection = connection;
  }

  long bytesRead() {
    return bytesRead;
  }

  /** Returns whether the peer has said goodbye. */
  boolean hasEnded() {
    return ended;
  }

  /**
   * Reads, and returns how many things it did.
   *
   * @param all false to stop once no receive waits, which spares early frames a copy
   * @param insist whether to read even if the link was last seen quiet
   */
  int read(boolean all, boolean insist) throws IOException {
    int work = 0;
    int readsLeft = insist || link.ready() ? MAX_READS : 0;
    boolean framed = false;
    while (!ended && (all || !framed || bodyLeft > 0 || connection.isExpecting())) {
      if (bodyLeft == 0 && end - start >= FrameHeader.BYTES) {
        beginFrame();
        framed = true;
      } else if (bodyLeft > 0 && end > start) {
        takeBody(Math.min(bodyLeft, end - start));
        framed = true;
      } else if (readsLeft-- > 0) {
        boolean direct = bodyLeft >= DIRECT_BYTES && stream != null && stream.takesDirectly();
        int wanted = direct ? bodyLeft : makeRoom();
        int bytes =
            direct && stream != null ? stream.readDirectly(link) : link.read(buffer, end, wanted);
        if (bytes < 0) {
          throw new EOFException("it closed its connection");
        } else if (bytes == 0) {
          break;
        }
        bytesRead += bytes;
        bodyLeft -= direct ? bytes : 0;
        end += direct ? 0 : bytes;
        framed |= direct;
        readsLeft = bytes < wanted ? 0 : readsLeft;
      } else {
        break;
      }
      work++;
    }
    return work;
  }

  /** Moves the start of a header to the front, and returns how much to read behind it. */
  private int makeRoom() {
    if (end > start && start > 0) {
      MemorySegment.copy(buffer, JAVA_BYTE, start, buffer, JAVA_BYTE, 0, end - start);
    }
    end -= start;
    start = 0;
    return lastWasLarge && bodyLeft < DIRECT_BYTES ? bodyLeft + CAUTIOUS_BYTES : BUFFER_BYTES - end;
  }

  private void beginFrame() throws IOException {
    int at = start;
    int type = FrameHeader.type(buffer, at);
    long team = FrameHeader.team(buffer, at);
    start += FrameHeader.BYTES;
    bodyLeft = FrameHeader.bodyBytes(buffer, at);
    int longest =
        switch (type) {
          case FrameHeader.DATA, FrameHeader.DATA + 1 -> Integer.MAX_VALUE;
          case FrameHeader.CREDIT, FrameHeader.CREDIT + 1, FrameHeader.GOODBYE -> 0;
          case FrameHeader.NOTE -> Note.MAX_BODY_BYTES;
          default -> -1;
        };
    if (bodyLeft < 0 || bodyLeft > longest) {
      throw new IOException("the link delivered a damaged frame of type " + type);
    }
    if (type == FrameHeader.GOODBYE) {
      ended = true;
    } else if (type == FrameHeader.NOTE) {
      stream = null;
      note =
          new Note(
              team,
              FrameHeader.word(buffer, at, 0),
              FrameHeader.word(buffer, at, 1),
              FrameHeader.word(buffer, at, 2),
              FrameHeader.blockBytes(buffer, at),
              new byte[bodyLeft],
              null);
      takeBody(0);
    } else {
      if (stream == null || stream.team != team || stream.kind != type % 2) {
        stream = connection.stream(team, type % 2);
      }
      stream.raiseLimit(FrameHeader.limit(buffer, at));
      if (type < FrameHeader.CREDIT) {
        lastWasLarge = bodyLeft > BUFFER_BYTES;
        stream.onHeader(buffer, at);
      }
    }
  }

  private void takeBody(int bytes) {
    int at = start;
    start += bytes;
    bodyLeft -= bytes;
    Note current = note;
    if (stream != null) {
      stream.onBody(buffer, at, bytes);
    } else if (current != null) {
      byte[] body = current.body();
      MemorySegment.copy(buffer, JAVA_BYTE, at, body, body.length - bodyLeft - bytes, bytes);
      if (bodyLeft == 0) {
        note = null;
        connection.deliver(current);
      }
    }
  }
}
