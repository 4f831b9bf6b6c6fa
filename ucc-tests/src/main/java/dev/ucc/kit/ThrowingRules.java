package dev.ucc.kit;

import dev.ucc.kit.ThrowingJob.Driver;
import dev.ucc.kit.ThrowingTransport.Fault;
import dev.ucc.kit.ThrowingTransport.Point;
import dev.ucc.kit.ThrowingTransport.Thrown;
import dev.ucc.kit.ThrowingTransport.When;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes each method of a transport throw in turn, and checks what the jobs leave behind. */
final class ThrowingRules {
  /** A transport need not sleep, nor run the kit's sums as tasks, so the kit waits only briefly. */
  private static final Duration PROVOCATION = Duration.ofMillis(100);

  private ThrowingRules() {}

  static void failsCleanly(Subject subject) {
    Set<String> jobIds = ConcurrentHashMap.newKeySet();
    // The JDK keeps some threads and descriptors from their first use.
    LifeRules.exercise(subject, jobIds);
    Resources resources = new Resources(jobIds);
    Subject watched = LifeRules.watched(subject, jobIds);
    for (Point point : Point.values()) {
      if (!point.isIn(subject.provider())) {
        continue;
      }
      // The ranks differ in setting up: one listens or creates, and the other dials or attaches.
      for (int rank : point.isSetup() ? List.of(0, 1) : List.of(1)) {
        Fault error = new Fault(rank, point, Thrown.ERROR, When.ONCE_AFTER, 0);
        ThrowingJob.run(watched, error, Driver.BACKGROUND, PROVOCATION);
        Fault exception = new Fault(1 - rank, point, Thrown.RUNTIME_EXCEPTION, When.ALWAYS, 0);
        ThrowingJob.run(watched, exception, Driver.CALLER, PROVOCATION);
      }
      resources.assertNothingNew(subject.patience(), "jobs in which " + point + " threw left");
    }
  }
}
