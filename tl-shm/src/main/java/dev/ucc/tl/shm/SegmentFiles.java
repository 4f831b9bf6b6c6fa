package dev.ucc.tl.shm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * One rank's files. Each is private to the user, and has a name only until its peers have mapped
 * it. For as long as any has, the rank holds a lock that tells the {@link StaleFiles} that it
 * lives.
 */
final class SegmentFiles {
  private static final int ZEROS_BYTES = 64 * 1024;

  private final Path path;
  private final String stem;
  private final Set<String> named = new HashSet<>();
  private @Nullable FileChannel lock;
  private boolean swept;

  SegmentFiles(Path path, String jobId, int rank) {
    this.path = path;
    stem = String.join("-", "ucc", owner(jobId), Integer.toString(rank), StaleFiles.ownProcess());
  }

  /** The launcher removes the files that start with its id. A managed team has an id of its own. */
  private static String owner(String jobId) {
    String launch = System.getenv("UCCRUN_ID");
    return launch == null || jobId.startsWith(launch) || !launch.matches("[0-9a-f]{16}")
        ? jobId
        : String.join("-", launch, jobId);
  }

  /** Returns the start of this rank's file names. */
  String stem() {
    return stem;
  }

  static String name(String stem, String suffix) {
    return String.join(".", stem, suffix);
  }

  /**
   * Returns the most that one new file should take, to leave room for the job's other files.
   *
   * @throws IOException if that is less than what is needed
   */
  long budget(long neededBytes, int percent) throws IOException {
    if (!swept) {
      swept = true;
      StaleFiles.sweep(path);
    }
    long free = path.toFile().getUsableSpace();
    if (free / 100 * percent < neededBytes) {
      throw new IOException(
          "%s has %d KiB free, too little to take %d KiB; enlarge it (in Docker, --shm-size) or set %s"
              .formatted(path, free >> 10, neededBytes >> 10, ShmTransport.DIR));
    }
    return free / 100 * percent;
  }

  /** Creates and maps a file of zeros. They are written, so that touching it can never fail. */
  MemorySegment create(String name, long bytes, Arena arena) throws IOException {
    return uninterrupted(() -> tryCreate(name, bytes, arena));
  }

  private MemorySegment tryCreate(String name, long bytes, Arena arena) throws IOException {
    holdLock();
    boolean mapped = false;
    try (FileChannel file = createPrivate(path.resolve(name))) {
      named.add(name);
      ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
      for (long done = 0; done < bytes; ) {
        done += file.write(zeros.clear().limit((int) Math.min(ZEROS_BYTES, bytes - done)));
      }
      MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
      mapped = true;
      return memory;
    } catch (IOException e) {
      throw new IOException("cannot reserve " + (bytes >> 10) + " KiB in " + path + ": " + e, e);
    } finally {
      if (!mapped) {
        unlink(name);
      }
    }
  }

  /** Maps all of a file that a peer has created. */
  MemorySegment open(String name, Arena arena) throws IOException {
    return uninterrupted(() -> tryOpen(name, arena));
  }

  private MemorySegment tryOpen(String name, Arena arena) throws IOException {
    try (FileChannel file = FileChannel.open(path.resolve(name), READ, WRITE, NOFOLLOW_LINKS)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, file.size(), arena);
    } catch (NoSuchFileException e) {
      throw new IOException(
          "a peer's file is not in this rank's " + path + ", so the two do not share that folder",
          e);
    }
  }

  /**
   * Maps on a thread that nobody interrupts. An interrupt closes a file channel, and if it comes
   * during the system call, the JDK loses the mapping and so keeps the file's space for good.
   */
  private static MemorySegment uninterrupted(Callable<MemorySegment> mapping) throws IOException {
    FutureTask<MemorySegment> task = new FutureTask<>(mapping);
    Thread thread = Thread.ofPlatform().name("ucc-shm-mapper").daemon().start(task);
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        // A virtual thread that parked here would hold the progress lock until it got a carrier.
        if (Thread.currentThread().isVirtual()) {
          Thread.onSpinWait();
        } else {
          thread.join();
        }
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (task.state() == Future.State.SUCCESS) {
      return task.resultNow();
    }
    Throwable failure = task.exceptionNow();
    throw failure instanceof IOException known ? known : new IOException(failure);
  }

  private static FileChannel createPrivate(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(CREATE_NEW, READ, WRITE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  private void holdLock() throws IOException {
    Path file = path.resolve(name(stem, StaleFiles.LOCK));
    while (lock == null) {
      FileChannel channel = createPrivate(file);
      try {
        channel.lock();
        // A sweeper may have come between the file's creation and its locking.
        lock = Files.exists(file) ? channel : null;
      } finally {
        if (lock == null) {
          channel.close();
          StaleFiles.delete(file);
        }
      }
    }
  }

  /** Removes the name of a file that this rank has created, if it still has one. */
  void unlink(String name) {
    if (named.remove(name)) {
      StaleFiles.delete(path.resolve(name));
    }
    FileChannel held = lock;
    if (named.isEmpty() && held != null) {
      lock = null;
      StaleFiles.delete(path.resolve(name(stem, StaleFiles.LOCK)));
      try {
        held.close();
      } catch (IOException e) {
        // Nothing was written to it, and the descriptor is released all the same.
      }
    }
  }

  /** Removes this rank's files. */
  void close() {
    Set.copyOf(named).forEach(this::unlink);
  }
}
