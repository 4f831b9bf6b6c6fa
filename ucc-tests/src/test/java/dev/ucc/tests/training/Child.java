package dev.ucc.tests.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.testing.Subprocess;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A JVM of the job: a member or the lighthouse. Its log's entries go to the ledger. */
final class Child {
  final int number;
  private final Process process;
  private final Thread reader;
  private final ConcurrentLinkedDeque<String> words = new ConcurrentLinkedDeque<>();

  Child(
      int number,
      StepLog ledger,
      Map<String, String> variables,
      List<String> prefix,
      List<String> program)
      throws IOException {
    this.number = number;
    List<String> command = new ArrayList<>(prefix);
    command.add(Subprocess.JAVA);
    command.addAll(Subprocess.QUICK_START);
    command.addAll(List.of("-Xmx256m", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(program);
    ProcessBuilder builder = Subprocess.builder(command).redirectErrorStream(true);

    builder.environment().putAll(variables);
    process = builder.start();
    reader = Thread.ofPlatform().name("child-reader").daemon().start(() -> read(ledger));
  }

  private void read(StepLog ledger) {
    try (BufferedReader in = process.inputReader(UTF_8)) {
      for (String line; (line = in.readLine()) != null; ) {
        if (line.startsWith(Entry.PREFIX)) {
          ledger.add(Entry.parse(line));
        } else {
          words.add(line);
        }
      }
    } catch (IOException e) {
      words.add(e.toString());
    }
  }

  /** Lets a member begin. */
  void release() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
  }

  /** Returns whether it has printed a line with that start, and forgets the line. */
  boolean said(String start) {
    return words.removeIf(line -> line.startsWith(start));
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean isFrozen() throws IOException {
    return Files.readString(Path.of("/proc/" + pid(), "stat")).contains(") T ");
  }

  void wake() throws IOException {
    Subprocess.signal("CONT", pid());
  }

  /** Kills it, and reads the rest of its log. */
  void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    try {
      reader.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns its last words. */
  @Override
  public String toString() {
    List<String> lines = List.copyOf(words);
    return "process %d%s:\n    %s"
        .formatted(
            number,
            isAlive() ? "" : " (ended)",
            String.join("\n    ", lines.subList(Math.max(0, lines.size() - 12), lines.size())));
  }
}
