package dev.ucc.monitor;

import dev.ucc.config.Words;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Tells {@code ucc status} of a job whose servers a process of this user holds. The files lie in a
 * private folder, since they hold the jobs' secrets.
 *
 * @param store the address of the job's store, or an empty text
 * @param lighthouse the same for its lighthouse
 */
public record JobFile(long pid, String program, String store, String lighthouse, String secret) {
  private static final int VERSION = 1;
  private static final String PRIVATE = "rwx------";

  /** Writes the file, and returns its path. */
  public Path publish() throws IOException {
    Path folder = folder();
    if (!Files.isDirectory(folder) && isPosix(folder)) {
      Files.createDirectories(
          folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
    }
    Files.createDirectories(folder);
    Path draft = Files.createTempFile(folder, pid + "-", ".part");
    try {
      checkPrivate(folder, draft);
      Files.write(
          draft,
          new WireWriter()
              .put(VERSION)
              .put(pid)
              .put(program)
              .put(store)
              .put(lighthouse)
              .put(secret)
              .toBytes());
      removeStale(folder);
      return Files.move(
          draft,
          draft.resolveSibling(String.valueOf(draft.getFileName()).replace(".part", ".job")));
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Returns the jobs whose processes still run. */
  public static List<JobFile> list() throws IOException {
    Path folder = folder();
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    Path own = Files.createTempFile(folder, ProcessHandle.current().pid() + "-", ".part");
    try {
      checkPrivate(folder, own);
    } finally {
      Files.delete(own);
    }
    removeStale(folder);
    List<JobFile> jobs = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.job")) {
      for (Path file : files) {
        read(file).ifPresent(jobs::add);
      }
    }
    jobs.sort(Comparator.comparingLong(JobFile::pid));
    return jobs;
  }

  private static Optional<JobFile> read(Path file) {
    try {
      WireReader in = new WireReader(Files.readAllBytes(file));
      return in.getInt() == VERSION
          ? Optional.of(
              new JobFile(
                  in.getLong(), in.getString(), in.getString(), in.getString(), in.getString()))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException _) {
      return Optional.empty(); // The job has just ended.
    }
  }

  private static Path folder() {
    String user = System.getProperty("user.name", "").replaceAll("[^\\w.-]", "_");
    return Path.of(System.getProperty("java.io.tmpdir"), "ucc-jobs-" + user);
  }

  private static boolean isPosix(Path folder) {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void checkPrivate(Path folder, Path ownFile) throws IOException {
    if (isPosix(folder)) {
      var found =
          Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.owner().equals(Files.getOwner(ownFile))
          || !PosixFilePermissions.toString(found.permissions()).equals(PRIVATE)) {
        throw new IOException(folder + " must be a folder that only you can use");
      }
    }
  }

  /** Removes what killed processes have left. */
  private static void removeStale(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[0-9]*-*")) {
      for (Path file : files) {
        long owner = Words.number(String.valueOf(file.getFileName()).split("-", -1)[0]);
        if (owner != ProcessHandle.current().pid() && ProcessHandle.of(owner).isEmpty()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "job " + pid + ", " + program;
  }
}
