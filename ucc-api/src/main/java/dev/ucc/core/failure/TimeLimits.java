package dev.ucc.core.failure;

import dev.ucc.config.CoreSettings;
import dev.ucc.spi.Settings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How long one member's operations on a team may wait. */
public final class TimeLimits {
  public final long warnNanos;

  /** Whether nothing may time out, as under a debugger. */
  final boolean suspended;

  private long timeoutNanos;
  private boolean given;

  /** Takes the team's settings, and the limits of the team that it is made from. */
  public TimeLimits(Settings settings, @Nullable TimeLimits parent) {
    suspended = !settings.get(CoreSettings.DEADLINES);
    warnNanos =
        suspended
            ? Long.MAX_VALUE
            : TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.WARN_AFTER));
    given = parent != null && parent.given;
    timeoutNanos =
        parent != null && given
            ? parent.timeoutNanos
            : TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.TIMEOUT));
  }

  public void setTimeout(Duration timeout) {
    timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
    given = true;
  }

  public long timeoutNanos() {
    return suspended ? Long.MAX_VALUE : timeoutNanos;
  }
}
