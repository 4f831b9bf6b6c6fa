package dev.ucc.tools.launch;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ucc.tools.program.Executables;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether the launcher has been sent INT, TERM or HUP.
 *
 * <p>A signal to the process group, such as Ctrl-C, reaches the ranks too, and a rank can be dead
 * long before this JVM gets round to its handler. So the group holds a <em>witness</em>, a {@code
 * cat} that such a signal kills. Linux gives the signal to the whole group before any of it can be
 * reaped, and a process with a fatal signal pending runs no more. If the witness echoes a byte
 * after a rank's exit, then no signal to the group caused that exit.
 */
final class StopSignal implements AutoCloseable {
  /** Runs out only if somebody has stopped or killed the witness alone. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final long REPEAT_NANOS = MILLISECONDS.toNanos(50);

  private int status;
  private long receivedNanos;
  private final CountDownLatch received = new CountDownLatch(1);
  private @Nullable Process witness = startWitness();

  /**
   * Records a signal, and returns whether an earlier one has come that was not the same one. Such
   * commands as {@code timeout} send theirs both to a process and to its group. Any thread may call
   * it.
   */
  synchronized boolean receive(int number) {
    if (status == 0) {
      status = Exit.SIGNALLED + number;
      receivedNanos = System.nanoTime();
      received.countDown();
    }
    return System.nanoTime() - receivedNanos > REPEAT_NANOS;
  }

  /**
   * Returns the exit status for the first signal, or 0 if none has come. Any thread may call it.
   */
  synchronized int status() {
    return status;
  }

  /** Returns whether a signal has come, or is on its way. Call it from one thread. */
  boolean wasSent() throws InterruptedException {
    if (received.getCount() > 0 && witness != null && !echoes(witness)) {
      if (!received.await(PATIENCE.toNanos(), NANOSECONDS)) {
        close();
        witness = startWitness();
      }
    }
    return received.getCount() == 0;
  }

  @Override
  public void close() {
    if (witness != null) {
      witness.destroyForcibly();
    }
  }

  private static boolean echoes(Process witness) {
    try {
      witness.getOutputStream().write('\n');
      witness.getOutputStream().flush();
      long startNanos = System.nanoTime();
      while (witness.getInputStream().available() == 0) {
        if (!witness.isAlive() || System.nanoTime() - startNanos > PATIENCE.toNanos()) {
          return false;
        }
        LockSupport.parkNanos(MICROSECONDS.toNanos(100));
      }
      return witness.getInputStream().read() >= 0;
    } catch (IOException _) {
      return false;
    }
  }

  /** The witness ends with its input, so it never outlives this JVM. */
  private static @Nullable Process startWitness() {
    Path cat = Executables.find("cat").orElse(Path.of("/bin/cat"));
    try {
      return new ProcessBuilder("/bin/sh", "-c", "trap '' USR1 USR2; exec \"$0\"", cat.toString())
          .redirectError(Redirect.DISCARD)
          .start();
    } catch (IOException _) {
      return null; // The job can do without: at worst it names a rank that the signal killed.
    }
  }
}
