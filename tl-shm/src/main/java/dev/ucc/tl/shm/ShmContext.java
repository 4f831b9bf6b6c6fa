package dev.ucc.tl.shm;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one rank's teams and links share. */
final class ShmContext implements TlContext {
  private final TlEnvironment environment;
  private final List<ShmAllocation> freedHere = new ArrayList<>();
  private @Nullable SegmentFiles folder;
  private @Nullable SegmentQuota quota;
  private @Nullable PeerReader reader;
  private @Nullable MemorySegment scratch;

  ShmContext(TlEnvironment environment) {
    this.environment = environment;
  }

  SegmentFiles folder() {
    if (folder == null) {
      folder =
          new SegmentFiles(
              environment.settings().get(ShmTransport.DIR),
              environment.jobId(),
              environment.rank());
    }
    return folder;
  }

  SegmentQuota quota() {
    if (quota == null) {
      quota =
          new SegmentQuota(environment.settings().get(ShmTransport.DIR), environment.localSize());
    }
    return quota;
  }

  ReadPeers readPeers() {
    return environment.settings().get(ShmTransport.READ_PEERS);
  }

  PeerReader reader() {
    if (reader == null) {
      reader = new PeerReader();
    }
    return reader;
  }

  /** Returns memory that a task may use until it returns. */
  MemorySegment scratch() {
    if (scratch == null) {
      scratch = Arena.ofAuto().allocate(OrderedReduction.SCRATCH_BYTES, 64);
    }
    return scratch;
  }

  /** Keeps the peers' parts of an allocation mapped until they have freed theirs too. */
  void linger(ShmAllocation allocation) {
    freedHere.add(allocation);
  }

  @Override
  public TlTeam createTeam(TlTeamEnvironment team) {
    return new ShmTeam(this, team);
  }

  @Override
  public Link connect(int peer) throws IOException {
    return ShmLink.connect(environment, this, peer);
  }

  @Override
  public int progress() {
    for (int i = freedHere.size() - 1; i >= 0; i--) {
      if (freedHere.get(i).releaseIfUnused()) {
        freedHere.remove(i);
      }
    }
    return 0;
  }

  @Override
  public void close() {
    if (folder != null) {
      folder.close();
    }
    // A peer may have been killed with files that this rank never came to open.
    StaleFiles.sweep(environment.settings().get(ShmTransport.DIR));
  }
}
