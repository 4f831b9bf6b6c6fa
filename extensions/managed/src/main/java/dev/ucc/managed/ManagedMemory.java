package dev.ucc.managed;

import static dev.ucc.managed.step.Require.given;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** A managed team's memory. It is plain native memory, since a quorum's would end with that. */
final class ManagedMemory {
  private record Held(Arena arena, long bytes) {}

  private final Map<MemorySegment.Scope, Held> held = new HashMap<>();

  @SuppressWarnings("MustBeClosedChecker") // The arena is closed by free or freeAll.
  synchronized Buffer allocate(DataType type, long count) {
    long most = (1L << 56) / given(type, "allocate: the type").byteSize();
    if (count < 0 || count > most) {
      throw new IllegalArgumentException(
          "allocate: the count is " + count + "; it must be from 0 to " + most);
    }
    Arena arena = Arena.ofShared();
    MemorySegment memory = arena.allocate(count * type.byteSize(), 64);
    held.put(arena.scope(), new Held(arena, memory.byteSize()));
    return Buffer.of(memory, type);
  }

  synchronized void free(Buffer buffer) {
    boolean onHost = given(buffer, "free: the buffer").memoryType().equals(MemoryType.HOST);
    Held found = onHost ? held.get(buffer.segment().scope()) : null;
    if (found == null || found.bytes() != buffer.byteSize()) {
      throw new IllegalArgumentException(
          "free: " + buffer + " is not a whole buffer that this team has allocated and not freed");
    }
    found.arena().close();
    held.remove(found.arena().scope());
  }

  synchronized void freeAll() {
    held.values().forEach(each -> each.arena().close());
    held.clear();
  }
}
