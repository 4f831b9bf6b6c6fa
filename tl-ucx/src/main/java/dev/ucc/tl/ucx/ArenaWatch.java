package dev.ucc.tl.ucx;

import dev.ucc.spi.MessageBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/**
 * Closes the buffers that UCX is using when their arena closes, before their memory is freed. Any
 * thread may call it.
 *
 * <p>UCX keeps bare addresses between calls, and the JDK has no way to hold an arena open for that.
 * But an action can be added to an arena, and the JDK runs the newest first, as {@code
 * ArenaWatchTest} checks. So an action that is added after an allocation runs before its release.
 * Actions cannot be removed, so there is one only for each range that overlaps no earlier one.
 */
final class ArenaWatch implements Consumer<MemorySegment> {
  private static final Map<MemorySegment.Scope, ArenaWatch> ALL = new WeakHashMap<>();

  /** The end of each range that has an action, by its start. */
  private final TreeMap<Long, Long> ranges = new TreeMap<>();

  private final List<MessageBuffer> buffers = new ArrayList<>();

  /** Has a buffer closed with its memory's arena, or throws if that is closed already. */
  @SuppressWarnings("restricted")
  static void add(MemorySegment memory, MessageBuffer buffer) {
    if (memory.scope().equals(Arena.global().scope())) {
      return;
    }
    synchronized (ALL) {
      ArenaWatch watch = ALL.computeIfAbsent(memory.scope(), _ -> new ArenaWatch());
      long end = memory.address() + memory.byteSize();
      Map.Entry<Long, Long> before = watch.ranges.lowerEntry(end);
      if (before == null || before.getValue() <= memory.address()) {
        var _ = MemorySegment.NULL.reinterpret(new ScopeOnly(memory.scope()), watch);
        watch.ranges.put(memory.address(), end);
      }
      watch.buffers.add(buffer);
    }
  }

  static void remove(MemorySegment memory, MessageBuffer buffer) {
    synchronized (ALL) {
      ArenaWatch watch = ALL.get(memory.scope());
      if (watch != null) {
        watch.buffers.remove(buffer);
      }
    }
  }

  /** Runs on the thread that closes the arena. */
  @Override
  public void accept(MemorySegment ignored) {
    List<MessageBuffer> inUse;
    synchronized (ALL) {
      inUse = List.copyOf(buffers);
    }
    inUse.forEach(MessageBuffer::close);
  }

  /** The JDK takes an arena for an action, but needs only its scope. */
  private record ScopeOnly(MemorySegment.Scope scope) implements Arena {
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
      throw new UnsupportedOperationException();
    }
  }
}
