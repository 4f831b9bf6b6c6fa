package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Ucc;
import dev.ucc.kit.cases.Findings;
import dev.ucc.kit.cases.Rule;
import dev.ucc.spi.Promise;
import dev.ucc.spi.Transport;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The rules about collectives and numbers, which hold for a transport and for a hierarchy alike.
 * Extend {@link TransportConformance} or {@link HierarchyConformance}.
 *
 * <p>Most of them read the findings of one sweep, which the first to run takes the time for.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.MethodName.class)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@Isolated("the leak check counts the threads and descriptors of the whole process")
@SuppressWarnings("IdentifierName") // A test's name starts with its rule.
public abstract class CollectiveConformance {
  private @Nullable Findings findings;

  CollectiveConformance() {}

  abstract Subject subject();

  /** Adds settings to every job of the suite. The kit has set the transports and a timeout. */
  protected void configure(Ucc.Builder job) {}

  /** Returns where to put buffers. At least one kind must not be confined. */
  protected List<MemoryKind> memory() {
    return MemoryKind.host();
  }

  /** Returns the least number of cases to sweep. Every type and operator is tried in any case. */
  protected int minimumCases() {
    return 25_000;
  }

  /** Returns how long to wait for something that must happen. No passing test waits for it all. */
  protected Duration patience() {
    return Duration.ofMinutes(1);
  }

  /** Returns a job that allows only the given transports. */
  final Ucc.Builder job(List<Transport> transports) {
    Ucc.Builder job = Ucc.builder().set("UCC_TIMEOUT", patience().toMillis() + "ms");
    job.set("UCC_TLS", transports.stream().map(Transport::name).collect(Collectors.joining(",")));
    transports.forEach(job::transport);
    configure(job);
    return job;
  }

  /** Returns the provider of a name on the class path or the module path. */
  protected static Transport installed(String name) {
    for (Transport transport : ServiceLoader.load(Transport.class)) {
      if (transport.name().equals(name)) {
        return transport;
      }
    }
    throw new AssertionError(
        "found no transport \"%s\"; name its class in META-INF/services/%s"
            .formatted(name, Transport.class.getName()));
  }

  private Findings findings() {
    if (findings == null) {
      findings = Sweep.run(subject(), minimumCases());
    }
    return findings;
  }

  /** A transport that does not make a promise must still take such values without harm. */
  private void assertKept(Promise promise, Rule rule) {
    findings().assertHolds(subject().promises().contains(promise) ? rule : Rule.GUARDS);
  }

  /** Every collective gives what a sequential reference gives. */
  @Test
  public final void rule01_resultsMatchTheReference() {
    findings().assertHolds(Rule.RESULTS);
    assertTrue(findings().cases() >= minimumCases(), "only " + findings().cases() + " cases ran");
  }

  /** A source that is not also the destination stays as it was. */
  @Test
  public final void rule02_sourcesStayUnchanged() {
    findings().assertHolds(Rule.SOURCES);
  }

  /** Guards, gaps between blocks and unused buffers stay as they were. */
  @Test
  public final void rule03_nothingElseIsWritten() {
    findings().assertHolds(Rule.GUARDS);
  }

  /** The forced algorithm serves each call that it accepts, and none that it refuses. */
  @Test
  public final void rule04_servesWhatItDeclares() {
    findings().assertHolds(Rule.SERVED);
  }

  /** Barrier, fan-in and fan-out wait for the ranks that they depend on. */
  @Test
  public final void rule05_barriersWait() {
    OrderRules.barriersWait(subject());
  }

  /** Posted calls match in order, teams do not block each other, and a barrier drains. */
  @Test
  public final void rule06_postedCallsKeepOrder() {
    OrderRules.postedCallsKeepOrder(subject());
  }

  /** See {@link Promise#SAME_ON_ALL_RANKS}. */
  @Test
  public final void rule07_allRanksGetTheSameBits() {
    assertKept(Promise.SAME_ON_ALL_RANKS, Rule.SAME_ON_ALL_RANKS);
  }

  /** See {@link Promise#REPEATABLE}. */
  @Test
  public final void rule08_everyRunGivesTheSameBits() {
    assertKept(Promise.REPEATABLE, Rule.REPEATABLE);
  }

  /** See {@link Promise#NAN_WINS}. */
  @Test
  public final void rule09_nanWins() {
    assertKept(Promise.NAN_WINS, Rule.NAN_WINS);
  }

  /** See {@link Promise#HALVES_ROUND_ONCE}. */
  @Test
  public final void rule10_halvesRoundOnce() {
    assertKept(Promise.HALVES_ROUND_ONCE, Rule.HALVES);
  }

  /** See {@link Promise#AVERAGE_DIVIDES_LAST}. */
  @Test
  public final void rule11_averagesDivideLast() {
    assertKept(Promise.AVERAGE_DIVIDES_LAST, Rule.AVERAGE);
  }
}
