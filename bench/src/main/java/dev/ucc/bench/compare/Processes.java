package dev.ucc.bench.compare;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs other programs, with their errors on this one's standard error. */
final class Processes {
  private Processes() {}

  /** Makes a command of words and of lists of words. */
  static List<String> command(Object... parts) {
    List<String> words = new ArrayList<>();
    for (Object part : parts) {
      (part instanceof List<?> list ? list : List.of(part)).forEach(w -> words.add(w.toString()));
    }
    return words;
  }

  /** Returns a command's output, or fails if the command does. */
  static String output(List<String> command) throws IOException, InterruptedException {
    return outputOfGroup(List.of(command));
  }

  /** Runs commands side by side, and returns the first one's output. One failure ends them all. */
  static String outputOfGroup(List<List<String>> commands)
      throws IOException, InterruptedException {
    Path output = Files.createTempFile("ucc-compare", ".txt");
    List<Process> running = new ArrayList<>();
    try {
      for (List<String> command : commands) {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.redirectInput(new File("/dev/null"));
        running.add(
            (running.isEmpty() ? builder.redirectOutput(output.toFile()) : builder).start());
      }
      while (!running.isEmpty()) {
        var exits = running.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new);
        Process ended = (Process) CompletableFuture.anyOf(exits).join();
        if (ended.waitFor() != 0) {
          throw new CompareException(
              "this ended with status %s: %s\n%s"
                  .formatted(
                      ended.exitValue(),
                      String.join(" ", commands.getFirst()),
                      Files.readString(output))
                  .strip());
        }
        running.remove(ended);
      }
      return Files.readString(output);
    } finally {
      running.forEach(Process::destroy);
      Files.delete(output);
    }
  }

  static boolean onPath(String tool) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, tool)));
  }

  /** Fails unless a tool is on the path. */
  static void need(String tool, String purposeAndSource) {
    if (!onPath(tool)) {
      throw new CompareException("found no " + tool + " on the PATH, " + purposeAndSource);
    }
  }

  /** Removes a temporary folder. */
  static void remove(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
