package dev.ucc.tl.shm;

import dev.ucc.spi.TlAllocation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One {@code Team.allocate}: a file for each member, which all map. A file's first page holds a
 * flag that its owner has freed it, and the user's memory follows.
 */
@SuppressWarnings("MustBeClosedChecker") // An arena lives until close().
final class ShmAllocation implements TlAllocation {
  private static final long HEADER_BYTES = 4096;
  private static final int BUDGET_PERCENT = 75;

  private final ShmContext context;
  private final List<ShmAllocation> registry;
  private final String[] names;
  private final int rank;
  private final long serial;
  private final Arena ownArena = Arena.ofShared();
  private final Arena peersArena = Arena.ofShared();
  private final SharedMemory[] headers;
  private final MemorySegment[] parts;
  private final MemorySegment own;
  private boolean agreed;

  /** Creates this member's file. The allocation is in the registry while peers may lend from it. */
  ShmAllocation(
      ShmContext context,
      List<ShmAllocation> registry,
      String[] names,
      int rank,
      long serial,
      long bytes)
      throws IOException {
    this.context = context;
    this.registry = registry;
    this.names = names;
    this.rank = rank;
    this.serial = serial;
    headers = new SharedMemory[names.length];
    parts = new MemorySegment[names.length];
    context.folder().budget(HEADER_BYTES + bytes, BUDGET_PERCENT);
    own =
        context.folder().create(names[rank], HEADER_BYTES + bytes, ownArena).asSlice(HEADER_BYTES);
  }

  long serial() {
    return serial;
  }

  boolean holds(MemorySegment buffer) {
    return buffer.scope().equals(ownArena.scope());
  }

  MemorySegment part(int peer) {
    return parts[peer];
  }

  @Override
  public MemorySegment segment() {
    return own;
  }

  @Override
  public void attach() throws IOException {
    registry.add(this);
    for (int member = 0; member < names.length; member++) {
      MemorySegment file = context.folder().open(names[member], peersArena);
      headers[member] = new SharedMemory(file.asSlice(0, HEADER_BYTES));
      parts[member] = file.asSlice(HEADER_BYTES);
    }
  }

  @Override
  public void attachAgreed() {
    agreed = true;
    context.folder().unlink(names[rank]);
  }

  @Override
  public void close() {
    ownArena.close();
    context.folder().unlink(names[rank]);
    if (agreed && peersArena.scope().isAlive()) {
      headers[rank].release(0, 1); // Pairs with the acquire in releaseIfUnused.
      if (!releaseIfUnused()) {
        context.linger(this);
      }
    } else {
      release();
    }
  }

  /** Unmaps the peers' parts if all have freed theirs, and returns whether they are unmapped. */
  boolean releaseIfUnused() {
    for (int member = 0; member < headers.length && peersArena.scope().isAlive(); member++) {
      if (headers[member].acquire(0) == 0) {
        return false;
      }
    }
    release();
    return true;
  }

  void release() {
    registry.remove(this);
    if (peersArena.scope().isAlive()) {
      peersArena.close();
    }
  }
}
