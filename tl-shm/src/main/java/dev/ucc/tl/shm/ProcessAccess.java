package dev.ucc.tl.shm;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Whether a team's members can read each other's processes. Each tries, and says so in the team's
 * segment.
 */
final class ProcessAccess {
  /** Linking and compiling the system call disturbs a rank for about half a second. */
  private static final long WORTHWHILE_BYTES = 4L << 30;

  private final TeamSegment segment;
  private final PeerReader reader;
  private final ReadPeers mode;
  private final List<PeerReader.Sample> samples;
  private long bytesBeforeTrying;
  private boolean tried;
  private int able;

  ProcessAccess(
      TeamSegment segment, PeerReader reader, ReadPeers mode, List<PeerReader.Sample> samples)
      throws IOException {
    this.segment = segment;
    this.reader = reader;
    this.mode = mode;
    this.samples = samples;
    bytesBeforeTrying = mode == ReadPeers.AUTO ? WORTHWHILE_BYTES : 0;
    isOpen(0);
  }

  /** Returns whether to use it wherever it is open, without comparing it with copies. */
  boolean isForced() {
    return mode == ReadPeers.YES;
  }

  /** Counts a call's bytes, and returns whether all members are known to be able to read. */
  boolean isOpen(long bytes) throws IOException {
    bytesBeforeTrying -= bytes;
    if (!tried && bytesBeforeTrying <= 0) {
      tried = true;
      boolean readsAll = mode != ReadPeers.NO;
      for (int peer = 0; readsAll && peer < segment.size; peer++) {
        readsAll = peer == segment.rank || reader.canRead(samples.get(peer));
      }
      segment.announce(SegmentLayout.READS_PEERS, readsAll ? 1 : 0);
    }
    while (able < segment.size && segment.announced(able, SegmentLayout.READS_PEERS) == 1) {
      able++;
    }
    return able == segment.size;
  }

  /** Copies from a peer's process to native memory, and returns false if that fails. */
  boolean read(int peer, long address, MemorySegment to, long offset, long bytes)
      throws IOException {
    return reader.read(samples.get(peer).pid(), address, to, offset, bytes);
  }
}
