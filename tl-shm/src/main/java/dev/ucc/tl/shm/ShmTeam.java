package dev.ucc.tl.shm;

import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlAllocation;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A team's segment. At lazy init rank 0 creates its file, all map it, and rank 0 unlinks it. */
@SuppressWarnings("MustBeClosedChecker") // An arena lives until close().
final class ShmTeam implements TlTeam {
  private static final int BUDGET_PERCENT = 20;

  private final ShmContext context;
  private final TlTeamEnvironment team;
  private @Nullable Arena arena;
  private MemorySegment file = MemorySegment.NULL;
  private @Nullable CompletableFuture<List<byte[]>> introductions;
  private String[] stems = {};
  private @Nullable TeamSegment segment;
  private @Nullable ZeroCopyReads zeroCopy;
  private long allocations;

  /** What this member has taken of its quota. */
  private long partBytes;

  ShmTeam(ShmContext context, TlTeamEnvironment team) {
    this.context = context;
    this.team = team;
  }

  private String fileName(String stem, long serial) {
    return SegmentFiles.name(
        stem, String.join("-", Long.toHexString(team.id()), Long.toString(serial)));
  }

  @Override
  public boolean init() throws IOException {
    SegmentFiles folder = context.folder();
    if (arena == null || introductions == null) {
      arena = Arena.ofShared();
      SegmentQuota quota = context.quota();
      if (team.rank() == 0) {
        long least = SegmentLayout.fitting(0, team.size()).partBytes() * team.size();
        long budget =
            Math.min(folder.budget(least, BUDGET_PERCENT), quota.suggestedBytes() * team.size());
        takeQuota(SegmentLayout.fitting(budget, team.size()).partBytes());
        file = folder.create(fileName(folder.stem(), 0), partBytes * team.size(), arena);
      }
      introductions = team.exchange(introduce(folder.stem(), context.reader().sample()));
    }
    if (!introductions.isDone()) {
      return false;
    }
    List<PeerReader.Sample> samples = meet(introductions.join());
    if (team.rank() != 0) {
      file = folder.open(fileName(stems[0], 0), arena);
      takeQuota(file.byteSize() / team.size());
    }
    segment = new TeamSegment(file, team.rank(), team.size());
    zeroCopy =
        new ZeroCopyReads(
            segment, new ProcessAccess(segment, context.reader(), context.readPeers(), samples));
    return true;
  }

  private void takeQuota(long bytes) throws IOException {
    context.quota().take(bytes);
    partBytes = bytes;
  }

  private static byte[] introduce(String stem, PeerReader.Sample sample) {
    byte[] name = stem.getBytes(StandardCharsets.UTF_8);
    return sample
        .write(ByteBuffer.allocate(PeerReader.Sample.BYTES + name.length))
        .put(name)
        .array();
  }

  /** Takes all members' introductions, and returns their samples. */
  private List<PeerReader.Sample> meet(List<byte[]> all) {
    stems = new String[team.size()];
    List<PeerReader.Sample> samples = new ArrayList<>();
    for (int rank = 0; rank < team.size(); rank++) {
      ByteBuffer in = ByteBuffer.wrap(all.get(rank));
      samples.add(PeerReader.Sample.read(in));
      stems[rank] = StandardCharsets.UTF_8.decode(in).toString();
    }
    return samples;
  }

  @Override
  public void initAgreed() {
    unlink();
  }

  private void unlink() {
    context.folder().unlink(fileName(context.folder().stem(), 0));
  }

  @Override
  public TlTask task(TlAlgorithm algorithm) {
    return ((ShmAlgorithm) algorithm)
        .task(Objects.requireNonNull(segment), Objects.requireNonNull(zeroCopy), context);
  }

  @Override
  public Optional<TlAllocation> allocate(long bytes) throws IOException {
    allocations++;
    String[] names = new String[team.size()];
    for (int rank = 0; rank < names.length; rank++) {
      names[rank] = fileName(stems[rank], allocations);
    }
    List<ShmAllocation> registry = Objects.requireNonNull(zeroCopy).allocations();
    return Optional.of(
        new ShmAllocation(context, registry, names, team.rank(), allocations, bytes));
  }

  @Override
  public void close() {
    if (zeroCopy != null) {
      List.copyOf(zeroCopy.allocations()).forEach(ShmAllocation::release);
    }
    if (arena != null) {
      unlink();
      arena.close();
      arena = null;
    }
    if (partBytes > 0) {
      context.quota().release(partBytes);
      partBytes = 0;
    }
  }
}
