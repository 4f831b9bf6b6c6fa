package dev.ucc.tl.shm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * Removes the files of ranks that were killed while they had any. Such a rank's lock file can be
 * locked, which unlike its pid tells the truth across pid namespaces.
 */
final class StaleFiles {
  static final String LOCK = "lock";

  private StaleFiles() {}

  /** Names this process. Its pid would not do: a container gives every run the same one. */
  static String ownProcess() {
    ProcessHandle process = ProcessHandle.current();
    long startMillis = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    return String.join("-", Long.toString(process.pid()), Long.toHexString(startMillis));
  }

  static void sweep(Path folder) {
    String[] names = folder.toFile().list();
    for (int i = 0; names != null && i < names.length; i++) {
      String name = names[i];
      if (name.startsWith("ucc-") && name.endsWith(".".concat(LOCK)) && !isOwn(name)) {
        sweepIfDead(folder, name);
      }
    }
  }

  /** Closing any descriptor of a file drops the process's lock on it, so these are left alone. */
  private static boolean isOwn(String lockName) {
    return lockName.endsWith(SegmentFiles.name("-".concat(ownProcess()), LOCK));
  }

  private static void sweepIfDead(Path folder, String lockName) {
    Path lockFile = folder.resolve(lockName);
    String prefix = lockName.substring(0, lockName.length() - LOCK.length());
    try (FileChannel channel = FileChannel.open(lockFile, READ, WRITE, NOFOLLOW_LINKS)) {
      // A live rank removes its lock file before it lets go, and may then make another.
      if (channel.tryLock() == null || !isStillThere(channel, lockFile)) {
        return;
      }
      String[] names = folder.toFile().list();
      for (int i = 0; names != null && i < names.length; i++) {
        if (names[i].startsWith(prefix) && !names[i].equals(lockName)) {
          delete(folder.resolve(names[i]));
        }
      }
      delete(lockFile);
    } catch (IOException | OverlappingFileLockException e) {
      // It is another user's, has gone meanwhile, or another thread is sweeping it.
    }
  }

  /** Marks the open file, to see whether the name still leads to it. Lock files start empty. */
  private static boolean isStillThere(FileChannel channel, Path name) throws IOException {
    channel.write(ByteBuffer.allocate(1), 0);
    return Files.size(name) > 0;
  }

  static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      // Then it stays until the folder's owner removes it; the job does not depend on that.
    }
  }
}
