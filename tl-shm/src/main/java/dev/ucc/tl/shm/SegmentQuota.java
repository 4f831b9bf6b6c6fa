package dev.ucc.tl.shm;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Keeps a job's team segments within half of the space that was free when it made its first, so
 * that teams which are never closed leave room for links and for other programs. Each rank counts
 * its own part of every segment against an equal share of that half.
 */
final class SegmentQuota {
  private final Path folder;
  private final long limitBytes;
  private long heldBytes;
  private int teams;

  SegmentQuota(Path folder, int localRanks) {
    this.folder = folder;
    limitBytes = folder.toFile().getUsableSpace() / 2 / localRanks;
  }

  /**
   * Returns the most that this rank's part of a new segment should take. Parts shrink near the
   * limit.
   */
  long suggestedBytes() {
    return (limitBytes - heldBytes) / 2;
  }

  void take(long partBytes) throws IOException {
    if (teams > 0 && heldBytes + partBytes > limitBytes) {
      throw new IOException(
          "its %d open teams hold its share of %s, which is %d KiB; close the teams that are no longer used"
              .formatted(teams, folder, limitBytes >> 10));
    }
    heldBytes += partBytes;
    teams++;
  }

  void release(long partBytes) {
    heldBytes -= partBytes;
    teams--;
  }
}
