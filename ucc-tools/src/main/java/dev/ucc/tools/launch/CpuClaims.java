package dev.ucc.tools.launch;

import dev.ucc.net.Quietly;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the launchers on one machine choose different CPUs. The n-th claim to a CPU is an advisory
 * lock on a byte of a file that every user may open for writing. So claims need no file of their
 * own, and end with their process, however it ends.
 */
final class CpuClaims implements AutoCloseable {
  /** Not {@code /dev/null}: closing any descriptor of a file drops the process's locks on it. */
  static final Path SHARED_FILE = Path.of("/dev/zero");

  private static final int LEVELS = 64;

  private final Path file;
  private @Nullable FileChannel channel;

  CpuClaims(Path file) {
    this.file = file;
  }

  /** Claims so many of the slots, those with the fewest claims, and returns their indexes. */
  BitSet claim(List<BitSet> slots, int count) {
    BitSet chosen = new BitSet();
    try {
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      for (int level = 0; level < LEVELS; level++) {
        for (int i = 0; i < slots.size() && chosen.cardinality() < count; i++) {
          chosen.set(i, chosen.get(i) || tryClaim(channel, slots.get(i), level));
        }
      }
    } catch (IOException _) {
      // Without claims the first slots serve.
    }
    while (chosen.cardinality() < count) {
      chosen.set(chosen.nextClearBit(0));
    }
    return chosen;
  }

  private static boolean tryClaim(FileChannel channel, BitSet slot, int level) throws IOException {
    List<FileLock> held = new ArrayList<>();
    for (int cpu = slot.nextSetBit(0); cpu >= 0; cpu = slot.nextSetBit(cpu + 1)) {
      FileLock lock = tryLock(channel, (long) cpu * LEVELS + level);
      if (lock == null) {
        for (FileLock each : held) {
          each.release();
        }
        return false;
      }
      held.add(lock);
    }
    return true;
  }

  private static @Nullable FileLock tryLock(FileChannel channel, long position) throws IOException {
    try {
      return channel.tryLock(position, 1, false);
    } catch (OverlappingFileLockException _) {
      return null; // This process holds it, for another slot.
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      Quietly.close(channel);
    }
  }
}
