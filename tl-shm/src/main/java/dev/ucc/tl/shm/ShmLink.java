package dev.ucc.tl.shm;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A file that the lower rank of a pair creates, with a half for each rank to write:
 *
 * <pre>
 *   0  bytes that it has written to its ring
 * 128  bytes that it has read from the other's ring
 * 256  its state: 0, then OPEN, then CLOSED
 * 384  its ring
 * </pre>
 */
@SuppressWarnings("MustBeClosedChecker") // An arena lives until close().
final class ShmLink implements Link {
  private static final long WRITTEN = 0;
  private static final long READ = 128;
  private static final long STATE = 256;
  private static final long RING = 384;
  private static final long OPEN = 1;
  private static final long CLOSED = 2;
  private static final int MIN_RING_BYTES = 16 * 1024;
  private static final int MAX_RING_BYTES = 256 * 1024;

  /** A host's ranks may need many links, so each takes only a small share of what is free. */
  private static final int BUDGET_PERCENT = 1;

  private final Folder folder;
  private final Arena arena = Arena.ofShared();
  private @Nullable CompletableFuture<byte[]> awaitedName;
  private String createdName = "";
  private MemorySegment own = MemorySegment.NULL;
  private MemorySegment theirs = MemorySegment.NULL;
  private int ringBytes;
  private long written;
  private long theyRead;
  private long read;

  private ShmLink(Folder folder) {
    this.folder = folder;
  }

  static ShmLink connect(TlEnvironment environment, Folder folder, int peer) throws IOException {
    ShmLink link = new ShmLink(folder);
    String key = "link-".concat(Integer.toString(Math.max(peer, environment.rank())));
    if (peer < environment.rank()) {
      link.awaitedName = environment.lookup(peer, key);
      return link;
    }
    long budget = folder.budget(2 * (RING + MIN_RING_BYTES), BUDGET_PERCENT);
    long ring = Math.min(MAX_RING_BYTES, Long.highestOneBit(budget / 2 - RING));
    link.createdName = Folder.name(folder.stem(), key);
    link.attach(folder.create(link.createdName, 2 * (RING + ring), link.arena), true);
    environment.publish(key, link.createdName.getBytes(StandardCharsets.UTF_8));
    return link;
  }

  private void attach(MemorySegment file, boolean lower) {
    long half = file.byteSize() / 2;
    own = file.asSlice(lower ? 0 : half, half);
    theirs = file.asSlice(lower ? half : 0, half);
    ringBytes = (int) (half - RING);
    Memory.release(own, STATE, OPEN);
  }

  @Override
  public boolean open() throws IOException {
    if (awaitedName != null) {
      if (!awaitedName.isDone()) {
        return false;
      }
      attach(folder.open(new String(awaitedName.join(), StandardCharsets.UTF_8), arena), false);
      awaitedName = null;
    }
    if (Memory.acquire(theirs, STATE) == 0) {
      return false;
    }
    folder.unlink(createdName);
    return true;
  }

  @Override
  public int maxBodyBytes() {
    return ringBytes / 4;
  }

  /** Takes all or nothing, which spares the core a copy of the rest. */
  @Override
  public int write(MemorySegment header, MemorySegment body, long offset, int length) {
    int headerBytes = (int) header.byteSize();
    int bytes = headerBytes + length;
    if (written + bytes - theyRead > ringBytes) {
      theyRead = Memory.acquire(theirs, READ);
      if (written + bytes - theyRead > ringBytes) {
        return 0;
      }
    }
    put(header, 0, headerBytes, written);
    put(body, offset, length, written + headerBytes);
    written += bytes;
    Memory.release(own, WRITTEN, written); // Pairs with the acquire in read.
    return bytes;
  }

  private void put(MemorySegment from, long offset, int bytes, long position) {
    int at = (int) position & (ringBytes - 1);
    int beforeEnd = Math.min(bytes, ringBytes - at);
    Memory.copy(from, offset, own, RING + at, beforeEnd);
    Memory.copy(from, offset + beforeEnd, own, RING, bytes - beforeEnd);
  }

  @Override
  public int read(MemorySegment destination, long offset, int length) {
    int bytes = (int) Math.min(length, Memory.acquire(theirs, WRITTEN) - read);
    if (bytes == 0) {
      return Memory.acquire(theirs, STATE) == CLOSED && Memory.acquire(theirs, WRITTEN) == read
          ? -1
          : 0;
    }
    int at = (int) read & (ringBytes - 1);
    int beforeEnd = Math.min(bytes, ringBytes - at);
    Memory.copy(theirs, RING + at, destination, offset, beforeEnd);
    Memory.copy(theirs, RING, destination, offset + beforeEnd, bytes - beforeEnd);
    read += bytes;
    Memory.release(own, READ, read); // Pairs with the acquire in write.
    return bytes;
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      if (ringBytes > 0) {
        Memory.release(own, STATE, CLOSED); // Pairs with the acquire in read.
      }
      folder.unlink(createdName);
      arena.close();
    }
  }

  @Override
  public String toString() {
    return "waiting for the peer to "
        + (awaitedName == null ? "map" : "create")
        + " the link's file";
  }
}
