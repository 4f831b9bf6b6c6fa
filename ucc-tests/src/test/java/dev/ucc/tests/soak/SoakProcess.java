package dev.ucc.tests.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.testing.Subprocess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A {@link SoakRank} in a process of its own, which can be frozen and killed. */
public final class SoakProcess implements Ranks, AutoCloseable {
  private final Process process;
  private final PrintWriter commands;
  private final Map<String, CompletableFuture<Outcome>> unanswered = new HashMap<>();
  private final List<String> output = new CopyOnWriteArrayList<>();
  private int asked;
  private boolean ended;

  /** Starts a JVM through a command such as {@code unshare}, or none. */
  public SoakProcess(String... wrapper) {
    List<String> command = new ArrayList<>(List.of(wrapper));
    command.addAll(
        Subprocess.java(
            Subprocess.concat(
                Subprocess.QUICK_START, List.of("-Xmx512m", "--enable-native-access=ALL-UNNAMED")),
            SoakRank.class));
    try {
      // With one pipe, what a command has logged is here before its outcome.
      process = Subprocess.builder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    commands = new PrintWriter(process.outputWriter(UTF_8), true);
    Thread.ofPlatform().name("puppet-reader").daemon().start(this::read);
  }

  @Override
  public synchronized CompletableFuture<Outcome> ask(String name, String... command) {
    if (ended) {
      return CompletableFuture.completedFuture(gone());
    }
    String id = "@" + asked++;
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    unanswered.put(id, outcome);
    commands.println(String.join("\t", id, name, String.join("\t", command)));
    return outcome;
  }

  private void read() {
    try (BufferedReader in = process.inputReader(UTF_8)) {
      for (String line; (line = in.readLine()) != null; ) {
        take(line);
      }
    } catch (IOException e) {
      output.add(e.toString());
    }
    synchronized (this) {
      ended = true;
      unanswered.values().forEach(outcome -> outcome.complete(gone()));
    }
  }

  private synchronized void take(String line) {
    String[] parts = line.split("\t", 2);
    CompletableFuture<Outcome> outcome = unanswered.remove(parts[0]);
    if (outcome == null) {
      output.add(line);
    } else {
      outcome.complete(Outcome.decode(parts[1]));
    }
  }

  private Outcome gone() {
    return Outcome.of(Outcome.GONE, String.join("\n", output));
  }

  /** Returns the lines that it has logged. */
  public List<String> output() {
    // Netty finds the SLF4J that ArchUnit brings to the tests, which complains of having no logger.
    // UCX reports the connections and half-sent messages of a rank that has gone.
    return output.stream()
        .filter(line -> !line.startsWith("SLF4J") && !line.contains(" UCX  "))
        .toList();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  private void signal(String name) {
    if (!Subprocess.signal(name, pid())) {
      throw new IllegalStateException("process " + pid() + " has ended: " + output);
    }
  }

  /** Kills the JVM, and waits for its end. */
  public void kill() {
    // A wrapper that has forked ends by itself once it has reaped the JVM.
    process.children().findFirst().orElse(process.toHandle()).destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    kill();
    commands.close();
  }
}
