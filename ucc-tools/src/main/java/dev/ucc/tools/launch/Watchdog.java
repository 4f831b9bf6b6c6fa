package dev.ucc.tools.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.tools.program.Executables;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A small shell process that ends a job's processes and removes its files when its pipe from this
 * JVM closes. The kernel closes that pipe however the JVM dies, so every ending, planned or not,
 * takes the same path. Thread-safe.
 *
 * <p>It knows the job's processes by descent and by a mark in their environment. A session for each
 * rank would be simpler, but would take the ranks off the terminal, and Linux may schedule each
 * session as a group, so that a rank which yields would not yield to its peer.
 */
final class Watchdog {
  /** How long the script sleeps between two looks at the processes. */
  private static final long TICK_MILLIS = 50;

  private final Process process;

  private Watchdog(Process process) {
    this.process = process;
  }

  /**
   * Starts a watchdog, which in the end removes each file whose path has one of the prefixes.
   *
   * @param mark the name of a variable that only the processes to end have
   * @param grace how long they have between TERM and KILL
   */
  static Watchdog start(String mark, Duration grace, List<Path> prefixes) throws IOException {
    List<String> command = new ArrayList<>();
    // In its own session it survives a KILL that is sent to the launcher's whole process group.
    Executables.find("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    // The script travels in a variable, which keeps it out of the output of ps.
    command.addAll(List.of("/bin/sh", "-c", "eval \"$SCRIPT\"", "ucc-watchdog", mark));
    command.add(Long.toString(Math.ceilDiv(grace.toMillis(), TICK_MILLIS)));
    prefixes.forEach(prefix -> command.add(prefix.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    try (InputStream script =
        Objects.requireNonNull(Watchdog.class.getResourceAsStream("watchdog.sh"))) {
      builder.environment().put("SCRIPT", new String(script.readAllBytes(), UTF_8));
    }
    builder.environment().merge("PATH", "/usr/bin:/bin", (own, usual) -> own + ":" + usual);
    return new Watchdog(builder.start());
  }

  void started(long pid) {
    tell("started " + pid);
  }

  /** Says that a process is gone, and that its id may come to mean another. */
  void exited(long pid) {
    tell("exited " + pid);
  }

  /** Says that all ranks succeeded, so that what they left running is left alone. */
  void succeeded() {
    tell("succeeded");
  }

  /** Sends USR1 to the processes that it was told of. */
  void warn() {
    tell("warn");
  }

  /** Has the job ended and its files removed. */
  synchronized void trigger() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // It is dead, which the caller allows for.
    }
  }

  /** As {@link #trigger}, and waits for that: at most the grace and a few seconds. */
  void release() throws InterruptedException {
    trigger();
    process.waitFor();
  }

  private synchronized void tell(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException _) {
      // It was released or killed. Neither is a reason to fail the job.
    }
  }
}
