package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Team;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Two ranks' contexts with no core above them, driven by one thread. So a call that waits for the
 * other rank never returns, and the test times out. The environments are those of a real job.
 */
final class LinkedPair implements AutoCloseable {
  /** What to do with a rig. */
  interface Script {
    void run(LinkedPair rig) throws IOException;
  }

  /** A step to repeat until it returns true. */
  interface Step {
    boolean take() throws IOException;
  }

  private final Transport transport;
  private final Duration patience;
  private final Map<Integer, TlEnvironment> environments = new ConcurrentHashMap<>();
  private final List<TlContext> contexts = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();

  private LinkedPair(Transport transport, Duration patience) {
    this.transport = transport;
    this.patience = patience;
  }

  static void run(Subject subject, Script script) {
    LinkedPair rig = new LinkedPair(subject.provider(), subject.patience());
    Transport hollow =
        new ForwardingTransport(rig.transport) {
          @Override
          public TlContext createContext(TlEnvironment environment) {
            rig.environments.put(environment.rank(), environment);
            return () -> {};
          }
        };
    ThreadBarrier meeting = new ThreadBarrier(2);
    Consumer<Team> body =
        team -> {
          meeting.meet();
          if (team.rank() == 0) {
            try (rig) {
              script.run(rig);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
          meeting.meet();
        };
    assertTimeoutPreemptively(
        rig.patience.multipliedBy(2),
        () -> subject.job(hollow).runLocal(2, body),
        "a call to the transport blocks");
  }

  /** Runs a script on an open link, or sees that a transport without links refuses to connect. */
  static void linked(Subject subject, Script script) {
    run(
        subject,
        rig -> {
          rig.createContexts();
          if (rig.transport.offersLinks()) {
            rig.open();
            script.run(rig);
          } else {
            assertThrows(IOException.class, () -> rig.connect(0), "it declares no links");
          }
        });
  }

  TlEnvironment environment(int rank) {
    return Objects.requireNonNull(environments.get(rank), "the transport is unavailable");
  }

  void createContexts() {
    contexts.add(transport.createContext(environment(0)));
    contexts.add(transport.createContext(environment(1)));
  }

  TlContext context(int rank) {
    return contexts.get(rank);
  }

  /** Starts a rank's end of the link. */
  Link connect(int rank) throws IOException {
    links.add(context(rank).connect(1 - rank));
    return links.getLast();
  }

  private void open() throws IOException {
    Link lower = connect(0);
    Link higher = connect(1);
    boolean[] open = new boolean[2];
    until(
        "the link did not open",
        () -> {
          open[0] = open[0] || lower.open();
          open[1] = open[1] || higher.open();
          return open[0] && open[1];
        });
  }

  Link link(int rank) {
    return links.get(rank);
  }

  /** Closes the lower rank's end, after which only the higher's is left, as link 0. */
  Link closeLower() {
    links.removeFirst().close();
    return links.getFirst();
  }

  /** Repeats a step, and drives both contexts between. */
  void until(String failure, Step step) throws IOException {
    long start = System.nanoTime();
    for (int tries = 1; !step.take(); tries++) {
      assertTrue(System.nanoTime() - start < patience.toNanos(), failure);
      contexts.forEach(TlContext::progress);
      if (tries % 256 == 0) {
        LockSupport.parkNanos(100_000);
      }
    }
  }

  @Override
  public void close() {
    links.forEach(Link::close);
    contexts.forEach(TlContext::close);
  }
}
