package dev.ucc.tests.soak;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds what the library holds in this process: threads, sockets, event loops and files. */
public final class HeldResources {
  private HeldResources() {}

  /** Returns them all, which is nothing once every context is closed. */
  public static List<String> ofThisProcess() throws IOException {
    List<String> held = new ArrayList<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("ucc-")) {
        held.add("thread " + thread.getName());
      }
    }
    // The JDK keeps a Unix socket of its own for as long as it runs.
    String unixSockets = Files.readString(Path.of("/proc/self/net/unix"));
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      String target = target(descriptor.toPath());
      if (target.startsWith("socket:")
          ? !unixSockets.contains(" " + target.replaceAll("\\D", ""))
          : target.startsWith("anon_inode:") || isSharedMemory(target)) {
        held.add(target);
      }
    }
    Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(HeldResources::isSharedMemory)
        .forEach(held::add);
    return held;
  }

  private static boolean isSharedMemory(String text) {
    return text.matches(".*/ucc-[0-9a-f]{16}-.*");
  }

  private static String target(Path descriptor) throws IOException {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (NoSuchFileException e) {
      return ""; // It was the listing's own.
    }
  }
}
