package dev.ucc.tl.ucx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.spi.MessageBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArenaWatchTest {
  private final List<String> events = new ArrayList<>();

  /** Returns memory whose release is an event. */
  @SuppressWarnings("restricted")
  private MemorySegment allocate(Arena arena, long address, String name) {
    return MemorySegment.ofAddress(address)
        .reinterpret(100, arena, _ -> events.add(name + " freed"));
  }

  private MessageBuffer watch(MemorySegment memory, String name) {
    MessageBuffer buffer =
        new MessageBuffer() {
          @Override
          public void send(long tag, long bytes) {}

          @Override
          public void receive(long tag) {}

          @Override
          public long poll() {
            return PENDING;
          }

          @Override
          public void close() {
            events.add(name + " closed");
            ArenaWatch.remove(memory, this);
          }
        };
    ArenaWatch.add(memory, buffer);
    return buffer;
  }

  @Test
  void buffersCloseBeforeAnyOfTheirMemoryIsFreed() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment first = allocate(arena, 1000, "first");
      watch(first.asSlice(10, 10), "a");
      MemorySegment second = allocate(arena, 1100, "second");
      watch(second, "b");
      watch(first, "c");
    }
    assertEquals(
        List.of("a closed", "b closed", "c closed", "second freed", "first freed"), events);
  }

  @Test
  void aBufferThatIsDoneIsForgotten() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment memory = allocate(arena, 1000, "memory");
      ArenaWatch.remove(memory, watch(memory, "a"));
    }
    assertEquals(List.of("memory freed"), events);
  }

  @Test
  void aClosedArenaIsRefused() {
    MemorySegment memory;
    try (Arena arena = Arena.ofShared()) {
      memory = arena.allocate(8);
    }
    assertThrows(IllegalStateException.class, () -> watch(memory, "a"));
  }
}
