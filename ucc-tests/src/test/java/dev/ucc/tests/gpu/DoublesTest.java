package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The doubles are strict enough for the other tests to mean something. */
@OnGpus
class DoublesTest {
  @BeforeEach
  void standAsideOnRealGpus() {
    Doubles.assume();
  }

  private static void assertMisuse(String words, Executable call) {
    assertThrows(DriverException.class, call);
    String misuses = Doubles.takeMisuses();
    assertTrue(misuses.contains(words), misuses);
  }

  @Test
  void streamsRunLaterAndInOrder() {
    try (Gpu gpu = Gpu.open(0)) {
      CUstream stream = gpu.stream();
      Buffer cells = gpu.of(7, 0, 0);
      try (Gate _ = gpu.hold(stream)) {
        gpu.copy(cells.slice(1, 1), cells.slice(0, 1), stream);
        gpu.copy(cells.slice(2, 1), cells.slice(1, 1), stream);
        assertArrayEquals(new int[] {7, 0, 0}, gpu.ints(cells));
      }
      gpu.finish(stream);
      assertArrayEquals(new int[] {7, 7, 7}, gpu.ints(cells));
    }
  }

  @Test
  void hostCannotReachADevicesMemory() throws IOException {
    try (Gpu gpu = Gpu.open(0)) {
      long address = gpu.allocate(8);
      for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"))) {
        String[] range = mapping.split("[- ]", 3);
        assertFalse(
            Long.parseUnsignedLong(range[0], 16) <= address
                && address < Long.parseUnsignedLong(range[1], 16),
            mapping);
      }
    }
  }

  @Test
  void contextBelongsToItsThread() {
    try (Gpu _ = Gpu.open(0)) {
      CompletableFuture.runAsync(() -> assertMisuse("no context is current", Driver::createEvent))
          .join();
    }
  }

  @Test
  void eventsAndCopiesAreChecked() throws IOException {
    try (Gpu other = Gpu.apart(1);
        Gpu gpu = Gpu.open(0);
        Arena arena = Arena.ofConfined()) {
      long event = Driver.createEvent();
      assertMisuse("another context's", () -> Driver.record(event, Gpu.handle(other.stream())));
      Driver.destroyEvent(event);
      assertMisuse("is no event", () -> Driver.hasHappened(event));
      long first = gpu.allocate(512);
      long second = gpu.allocate(1024);
      assertMisuse("leave the device's", () -> Driver.copyOnDevice(first, second, 513, 0));
      assertMisuse("pinned", () -> Driver.copyToHost(arena.allocate(8).address(), first, 8, 0));
    }
  }
}
