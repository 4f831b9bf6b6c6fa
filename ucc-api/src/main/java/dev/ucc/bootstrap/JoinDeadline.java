package dev.ucc.bootstrap;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.config.CoreSettings;
import dev.ucc.spi.Settings;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The clock of one meeting: when to warn, once, and when to give up. Use it on one thread. */
public final class JoinDeadline {
  private final long startNanos = System.nanoTime();
  private final long limitNanos;
  private final long warnNanos;
  private final Consumer<String> log;
  private final LongFunction<String> inWords;
  private boolean warned;

  /** Starts the clock, given where warnings go and how to write nanoseconds. */
  public JoinDeadline(Settings settings, Consumer<String> log, LongFunction<String> inWords) {
    limitNanos = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.TIMEOUT));
    warnNanos = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.WARN_AFTER));
    this.log = log;
    this.inWords = inWords;
  }

  public boolean isOver() {
    return System.nanoTime() - startNanos >= limitNanos;
  }

  long nanosLeft() {
    return limitNanos - (System.nanoTime() - startNanos);
  }

  /** Returns the time until the warning is due, or else until the end. */
  long nanosToNext() {
    return warned || warnNanos >= limitNanos
        ? nanosLeft()
        : warnNanos - (System.nanoTime() - startNanos);
  }

  /** Returns true at most once. */
  public boolean isTimeToWarn() {
    boolean due = !warned && warnNanos < limitNanos && System.nanoTime() - startNanos >= warnNanos;
    warned |= due;
    return due;
  }

  public void warn(String problem) {
    log.accept("init: still waiting after " + inWords.apply(warnNanos) + ": " + problem);
  }

  public CollectiveTimeoutException timeout(String problem, List<Integer> absent) {
    long waited = Math.min(limitNanos, System.nanoTime() - startNanos);
    return new CollectiveTimeoutException(
        "init: timed out after " + inWords.apply(waited) + ": " + problem, absent);
  }
}
