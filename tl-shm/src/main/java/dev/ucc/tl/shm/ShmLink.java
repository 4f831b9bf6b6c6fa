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
 * 128  its {@link Ring}
 * </pre>
 */
@SuppressWarnings("MustBeClosedChecker") // An arena lives until close().
final class ShmLink implements Link {
  private static final long MAPPED = 0;
  private static final long RING = 128;

  /** A host's ranks may need many links, so each takes only a small share of what is free. */
  private static final int BUDGET_PERCENT = 1;

  private final Folder folder;
  private final Arena arena = Arena.ofShared();
  private @Nullable CompletableFuture<byte[]> awaitedName;
  private String createdName = "";
  private @Nullable SharedMemory theirs;
  private Ring.@Nullable Writer writer;
  private Ring.@Nullable Reader reader;

  private ShmLink(Folder folder) {
    this.folder = folder;
  }

  static ShmLink connect(TlEnvironment environment, Folder folder, int peer) throws IOException {
    ShmLink link = new ShmLink(folder);
    String key = "link-" + Math.max(peer, environment.rank());
    if (peer < environment.rank()) {
      link.awaitedName = environment.lookup(peer, key);
      return link;
    }
    long budget = folder.budget(fileBytes(Ring.MIN_DATA_BYTES), BUDGET_PERCENT);
    link.createdName = Folder.name(folder.stem(), key);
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
    new SharedMemory(own).release(MAPPED, 1); // Pairs with the acquire in open.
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
    return true;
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
  public int read(MemorySegment destination, long offset, int length) {
    return Objects.requireNonNull(reader).read(destination, offset, length);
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
