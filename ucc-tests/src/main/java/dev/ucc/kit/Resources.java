package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What the process holds at one moment. Descriptors and mappings are seen only where there is a
 * {@code /proc}.
 */
final class Resources {
  private static final Path SELF = Path.of("/proc/self");
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Set<String> jobIds;
  private final Set<String> before;

  /** Notes what is held now. Files count if they belong to a job in the set, which may grow. */
  Resources(Set<String> jobIds) {
    this.jobIds = jobIds;
    before = held();
  }

  /** Asserts that nothing more is held than at first, once ending threads have had time to. */
  void assertNothingNew(Duration patience, String failure) {
    long start = System.nanoTime();
    while (true) {
      Set<String> added = held();
      added.removeAll(before);
      if (added.isEmpty()) {
        return;
      }
      assertTrue(
          System.nanoTime() - start < Math.min(patience.toNanos(), MAX_WAIT_NANOS),
          failure + ": " + added);
      LockSupport.parkNanos(20_000_000);
    }
  }

  private Set<String> held() {
    Set<String> held = new TreeSet<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.getName().matches("ForkJoinPool.*|junit-.*|VirtualThread-.*|.*-?Poller.*")) {
        held.add("thread " + thread.threadId() + " " + thread.getName());
      }
    }
    try {
      for (Path descriptor : list(SELF.resolve("fd"), "*")) {
        target(descriptor)
            .filter(target -> !target.matches("/proc/.*|/dev/u?random|.*\\.jar"))
            .ifPresent(target -> held.add("descriptor " + descriptor.getFileName() + " " + target));
      }
      if (Files.exists(SELF)) {
        for (String line : Files.readAllLines(SELF.resolve("maps"), StandardCharsets.ISO_8859_1)) {
          if (line.matches("\\S+ ...s .*")) {
            held.add("shared mapping " + line);
          }
        }
      }
      for (String folder : List.of("/dev/shm", "/tmp", System.getProperty("java.io.tmpdir"))) {
        for (String jobId : jobIds) {
          list(Path.of(folder), "ucc-" + jobId + "*").forEach(file -> held.add("file " + file));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return held;
  }

  private static Optional<String> target(Path descriptor) throws IOException {
    try {
      return Optional.of(Files.readSymbolicLink(descriptor).toString());
    } catch (NoSuchFileException e) {
      return Optional.empty(); // It was closed after the listing.
    }
  }

  private static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> paths = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
        entries.forEach(paths::add);
      }
    }
    return paths;
  }
}
