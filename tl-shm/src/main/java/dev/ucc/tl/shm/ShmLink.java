package dev.ucc.tl.shm;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A file that the lower rank of a pair creates, with a half for each rank to write:
 *
 * <pre>
 *   0  1 once it has mapped the file
 *   8  1 once it has found that it can read the other's process
 *  16  the four words of its {@link PeerReader.Sample}
 * 128  its {@link Ring}
 * </pre>
 */
@SuppressWarnings("MustBeClosedChecker") // An arena lives until close().
final class ShmLink implements Link {
  private static final long MAPPED = 0;
  private static final long READS_PEER = 8;
  private static final long SAMPLE = 16;
  private static final long RING = 128;

  /** Reads shorter than this are no part of a message that could be read directly. */
  private static final int LONG_READ_BYTES = 32 << 10;

  /** Long messages of about so many bytes take as long as it takes to link the system call. */
  private static final long WORTHWHILE_BYTES = 256L << 20;

  /** A host's ranks may need many links, so each takes only a small share of what is free. */
  private static final int BUDGET_PERCENT = 1;

  private final SegmentFiles folder;
  private final PeerReader peerReader;
  private final ReadPeers mode;
  private final Arena arena = Arena.ofShared();
  private @Nullable CompletableFuture<byte[]> awaitedName;
  private String createdName = "";
  private @Nullable SharedMemory ours;
  private @Nullable SharedMemory theirs;
  private Ring.@Nullable Writer writer;
  private Ring.@Nullable Reader reader;

  private long bytesBeforeTrying;
  private long peerPid;

  private ShmLink(ShmContext context) {
    folder = context.folder();
    peerReader = context.reader();
    mode = context.readPeers();
    bytesBeforeTrying = mode == ReadPeers.AUTO ? WORTHWHILE_BYTES : 0;
  }

  static ShmLink connect(TlEnvironment environment, ShmContext context, int peer)
      throws IOException {
    ShmLink link = new ShmLink(context);
    SegmentFiles folder = link.folder;
    String key = "link-" + Math.max(peer, environment.rank());
    if (peer < environment.rank()) {
      link.awaitedName = environment.lookup(peer, key);
      return link;
    }
    long budget = folder.budget(fileBytes(Ring.MIN_DATA_BYTES), BUDGET_PERCENT);
    link.createdName = SegmentFiles.name(folder.stem(), key);
    link.attach(folder.create(link.createdName, fileBytes(dataBytes(budget)), link.arena), true);
    environment.publish(key, link.createdName.getBytes(StandardCharsets.UTF_8));
    return link;
  }

  private static long fileBytes(int dataBytes) {
    return 2 * (RING + Ring.byteSize(dataBytes));
  }

  /** Returns the largest data area of rings that fit in so many bytes. */
  private static int dataBytes(long budget) {
    int bytes = Ring.MAX_DATA_BYTES;
    while (fileBytes(bytes) > budget) {
      bytes /= 2;
    }
    return bytes;
  }

  private void attach(MemorySegment file, boolean lower) {
    long half = file.byteSize() / 2;
    MemorySegment own = file.asSlice(lower ? 0 : half, half);
    theirs = new SharedMemory(file.asSlice(lower ? half : 0, half));
    writer = new Ring.Writer(own.asSlice(RING), dataBytes(file.byteSize()));
    reader = new Ring.Reader(theirs.bytes.asSlice(RING), dataBytes(file.byteSize()));
    ours = new SharedMemory(own);
    peerReader.sample().write(own.asSlice(SAMPLE).asByteBuffer());
    ours.release(MAPPED, 1); // Pairs with the acquire in open.
  }

  @Override
  public boolean open() throws IOException {
    if (awaitedName != null && awaitedName.isDone()) {
      attach(folder.open(new String(awaitedName.join(), StandardCharsets.UTF_8), arena), false);
      awaitedName = null;
    }
    if (theirs == null || theirs.acquire(MAPPED) == 0) {
      return false;
    }
    folder.unlink(createdName);
    if (mode == ReadPeers.YES) {
      tryReadingPeer();
    }
    return true;
  }

  private void tryReadingPeer() throws IOException {
    PeerReader.Sample sample =
        PeerReader.Sample.read(Objects.requireNonNull(theirs).bytes.asSlice(SAMPLE).asByteBuffer());
    peerPid = sample.pid();
    // Pairs with the acquire in isReadByPeer.
    Objects.requireNonNull(ours).release(READS_PEER, peerReader.canRead(sample) ? 1 : 0);
  }

  @Override
  public boolean isReadByPeer() {
    return mode != ReadPeers.NO && Objects.requireNonNull(theirs).acquire(READS_PEER) == 1;
  }

  @Override
  public boolean readPeer(long address, MemorySegment destination, long offset, long length)
      throws IOException {
    return peerReader.read(peerPid, address, destination, offset, length);
  }

  @Override
  public int maxBodyBytes() {
    return Objects.requireNonNull(writer).maxBodyBytes();
  }

  @Override
  public int write(MemorySegment header, MemorySegment body, long offset, int length) {
    return Objects.requireNonNull(writer).write(header, body, offset, length);
  }

  @Override
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    int count = Objects.requireNonNull(reader).read(destination, offset, length);
    if (length >= LONG_READ_BYTES && bytesBeforeTrying > 0 && destination.isNative()) {
      bytesBeforeTrying -= count;
      if (bytesBeforeTrying <= 0) {
        tryReadingPeer();
      }
    }
    return count;
  }

  @Override
  public boolean hasCheapReads() {
    return true;
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      if (writer != null) {
        writer.end();
      }
      folder.unlink(createdName);
      arena.close();
    }
  }

  @Override
  public String toString() {
    return "waiting for the peer to "
        + (awaitedName == null ? "map" : "create")
        + " the link's file";
  }
}
