package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ucc.kit.ThrowingJob.Driver;
import dev.ucc.kit.ThrowingTransport.Fault;
import dev.ucc.kit.ThrowingTransport.Point;
import dev.ucc.kit.ThrowingTransport.Thrown;
import dev.ucc.kit.ThrowingTransport.When;
import dev.ucc.tests.failure.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * The core's part when a transport throws: see {@link ThrowingJob} for what must hold. It is in the
 * kit's package to share that class.
 */
class ThrowingTransportTest {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final List<String> TRANSPORTS = List.of("shm", "tcp");

  @AutoClose final Warnings expected = new Warnings();
  @AutoClose final ExecutorService pool = Executors.newFixedThreadPool(8);

  record Trial(String transport, Fault fault, Driver driver) {
    void run() {
      // A transport that cannot sleep need not be asked to, nor be woken.
      boolean optional =
          transport.equals("shm")
              && (fault.point() == Point.CONTEXT_SLEEP || fault.point() == Point.CONTEXT_WAKEUP);
      Duration provocation = optional ? Duration.ofMillis(50) : PATIENCE.dividedBy(2);
      boolean thrown = ThrowingJob.run(subject(transport), fault, driver, provocation);
      assertTrue(thrown || optional, "the core never came to " + fault);
    }
  }

  private static Subject subject(String transport) {
    return new TransportConformance(transport) {
      @Override
      protected Duration patience() {
        return PATIENCE;
      }
    }.subject();
  }

  /** Each method throws an error once under one driver, and an exception always under the other. */
  private static List<Trial> eachMethod() {
    List<Trial> trials = new ArrayList<>();
    for (Point point : Point.values()) {
      boolean ownTasks = !point.isIn(subject("tcp").provider());
      String transport = ownTasks ? "shm" : "tcp";
      Fault error = new Fault(1, point, Thrown.ERROR, When.ONCE_BEFORE, 0);
      Fault exception = new Fault(0, point, Thrown.RUNTIME_EXCEPTION, When.ALWAYS, 0);
      trials.add(new Trial(transport, error, Driver.BACKGROUND));
      trials.add(new Trial(transport, exception, Driver.CALLER));
    }
    return trials;
  }

  private static List<Trial> everyCombination() {
    List<Trial> trials = new ArrayList<>();
    for (String transport : TRANSPORTS) {
      for (Point point : Point.values()) {
        for (Thrown thrown : List.of(Thrown.ERROR, Thrown.RUNTIME_EXCEPTION)) {
          for (When when : When.values()) {
            for (Driver driver : Driver.values()) {
              int rank = trials.size() / Driver.values().length % 2;
              if (point.isIn(subject(transport).provider())) {
                trials.add(new Trial(transport, new Fault(rank, point, thrown, when, 0), driver));
              }
            }
          }
        }
      }
    }
    return trials;
  }

  private static List<Trial> amidMessages() {
    List<Trial> trials = new ArrayList<>();
    for (String transport : TRANSPORTS) {
      for (Point point : List.of(Point.LINK_READ, Point.LINK_WRITE, Point.LINK_READY)) {
        for (int skipped = 0; skipped < 3; skipped++) {
          When when = skipped == 1 ? When.ONCE_BEFORE : When.ONCE_AFTER;
          Fault fault = new Fault(1, point, Thrown.OUT_OF_MEMORY, when, skipped);
          trials.add(new Trial(transport, fault, skipped == 0 ? Driver.BACKGROUND : Driver.CALLER));
        }
      }
    }
    return trials;
  }

  /** A trial mostly waits for news of the failure, so several run at once. */
  private List<DynamicTest> startAll(List<Trial> trials) {
    List<DynamicTest> tests = new ArrayList<>();
    for (Trial trial : trials) {
      tests.add(dynamicTest(trial.toString(), CompletableFuture.runAsync(trial::run, pool)::join));
    }
    return tests;
  }

  @TestFactory
  List<DynamicTest> afterAnOutOfMemoryErrorInALinkEachMessageArrivesOrTheTeamFails() {
    return startAll(amidMessages());
  }

  @TestFactory
  List<DynamicTest> noCallHangsWhenAMethodThrows() {
    return startAll(eachMethod());
  }

  @Tag("long")
  @TestFactory
  List<DynamicTest> noCallHangsWhateverIsThrownAndWhen() {
    return startAll(everyCombination());
  }
}
