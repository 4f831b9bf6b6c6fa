package dev.ucc.tests.launch;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Measures what the current thread allocates. */
final class Allocations {
  /** Without it the flight recorder sees only some allocations. */
  static final String JVM_FLAG = "-XX:-UseTLAB";

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Allocations() {}

  static long bytes(Runnable work) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    work.run();
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  /**
   * As {@link #bytes}, but slowly, and without what the JDK allocates to capture a system call's
   * errno. Whether the compiler removes that turns on the order in which it met the methods.
   */
  static long bytesBesidesErrno(Runnable work) throws IOException {
    Path file = Files.createTempFile("allocations", ".jfr");
    try (Recording recording = new Recording()) {
      recording.disable("dev.ucc.Collective");
      recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
      recording.start();
      measured(work);
      long[] witness = witness();
      recording.stop();
      recording.dump(file);
      List<RecordedEvent> events = RecordingFile.readAllEvents(file);
      if (events.stream().noneMatch(event -> isIn(event, ".Allocations", "witness"))) {
        throw new AssertionError("the recorder missed an array of " + witness.length);
      }
      return events.stream()
          .filter(event -> isIn(event, ".Allocations", "measured"))
          .filter(event -> !isIn(event, ".tl.tcp.Libc", "call"))
          .mapToLong(event -> event.getLong("allocationSize"))
          .sum();
    } finally {
      Files.delete(file);
    }
  }

  private static void measured(Runnable work) {
    work.run();
  }

  private static long[] witness() {
    return new long[1];
  }

  private static boolean isIn(RecordedEvent event, String type, String method) {
    return event.getStackTrace() != null
        && event.getStackTrace().getFrames().stream()
            .anyMatch(
                frame ->
                    frame.getMethod().getName().equals(method)
                        && frame.getMethod().getType().getName().endsWith(type));
  }
}
