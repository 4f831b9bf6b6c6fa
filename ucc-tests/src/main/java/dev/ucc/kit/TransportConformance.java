package dev.ucc.kit;

import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds a transport to every rule of the SPI. Ranks run as threads of the test's JVM.
 *
 * {@snippet :
 * class UdsConformanceTest extends TransportConformance {
 *   UdsConformanceTest() {
 *     super("uds");
 *   }
 * }
 * }
 */
@SuppressWarnings("IdentifierName") // A test's name starts with its rule.
public abstract class TransportConformance extends CollectiveConformance {
  private final Transport transport;

  /** Names a transport that {@link java.util.ServiceLoader} finds. */
  protected TransportConformance(String name) {
    this(installed(name));
  }

  /** Takes a provider, which need not be installed. */
  protected TransportConformance(Transport transport) {
    this.transport = transport;
  }

  /** Returns the sizes of the teams to sweep. */
  protected List<Integer> teamSizes() {
    return List.of(1, 2, 3, 4, 5, 6, 7, 8);
  }

  /**
   * Names transports to allow beside this one, for the calls that it refuses. One without links or
   * host memory needs some.
   */
  protected List<String> companions() {
    return List.of();
  }

  @Override
  final Subject subject() {
    List<Transport> allowed = companions().stream().map(name -> installed(name)).toList();
    List<List<Integer>> placements = new ArrayList<>();
    for (int size : teamSizes()) {
      int hosts = transport.crossesHosts() && size % 3 == 0 ? 3 : 1;
      placements.add(IntStream.range(0, size).mapToObj(rank -> rank % hosts).toList());
    }
    return new Subject(
        transport.name(), transport, allowed, memory(), placements, patience(), this::job);
  }

  /** The provider is available, and its names and defaults are sound. */
  @Test
  public final void rule12_describesItself() {
    LifeRules.describesItself(subject());
  }

  /** Creating a context or a team reserves nothing, and only ranks that talk connect. */
  @Test
  public final void rule13_startsLazily() {
    LifeRules.startsLazily(subject());
  }

  /** A link carries bytes in order, from and to any memory, and never blocks. */
  @Test
  public final void rule14_linkCarriesAStream() {
    LinkedPair.linked(subject(), LinkRules::carriesAStream);
  }

  /** Ranks that need a link at the same moment get one, and lose no message. */
  @Test
  public final void rule15_bothEndsMayDial() {
    LifeRules.connectsFromBothEnds(subject());
  }

  /** Neither a link nor a collective takes in data without limit. */
  @Test
  public final void rule16_slowReceiverHoldsTheSenderBack() {
    LinkedPair.linked(subject(), LinkRules::fillsUp);
    FailureRules.senderIsHeldBack(subject());
  }

  /** A sleep ends on a wakeup, on data, and on room to write. */
  @Test
  public final void rule17_sleepEnds() {
    LinkedPair.linked(subject(), LinkRules::wakesUp);
  }

  /** What a rank has sent arrives, even if it closes at once. */
  @Test
  public final void rule18_sentDataOutlivesItsSender() {
    LifeRules.deliversBeforeClosing(subject());
  }

  /** Closing works during a connect or a call, twice, and beside another job. */
  @Test
  public final void rule19_closingIsSafe() {
    LifeRules.closesSafely(subject());
  }

  /** A closed job leaves no thread, descriptor, mapping or file. */
  @Test
  public final void rule20_nothingLeaks() {
    LifeRules.leavesNothing(subject());
  }

  /** A link ends when its peer closes, and a call that needs a closed rank names it. */
  @Test
  public final void rule21_closedPeerIsNamed() {
    LinkedPair.linked(subject(), LinkRules::endsAfterClose);
    FailureRules.closedPeerIsNamed(subject());
  }

  /** A death fails the teams with that rank, and no others. */
  @Test
  public final void rule22_deadPeerIsNamed() {
    FailureRules.deadPeerIsNamed(subject());
  }

  /** Calls that differ give an exception, and never wrong data. */
  @Test
  public final void rule23_mismatchIsFound() {
    FailureRules.mismatchIsFound(subject());
  }

  /** An abort ends the calls of all members, whose buffers are then left alone. */
  @Test
  public final void rule24_abortEndsCalls() {
    FailureRules.abortEndsCalls(subject());
  }

  /** Memory that is freed under a call fails that call, and no link. */
  @Test
  public final void rule25_closedArenaGivesAnException() {
    LinkedPair.linked(subject(), LinkRules::survivesAClosedArena);
    FailureRules.closedArenaFailsTheCall(subject());
  }

  /** Whatever the transport throws, no call or future hangs, and closing leaves nothing. */
  @Test
  public final void rule26_anythingThrownFailsCleanly() {
    ThrowingRules.failsCleanly(subject());
  }

  /** A transport's own messages match by tag and in order, whichever end comes first. */
  @Test
  public final void rule27_messagesMatchByTagInOrder() {
    MessageRules.run(subject(), MessageRules::matchByTagInOrder);
  }

  /** A buffer that is closed is left alone, and the peer's send ends all the same. */
  @Test
  public final void rule28_closedBufferIsLeftAlone() {
    MessageRules.run(subject(), MessageRules::closedBufferIsLeftAlone);
  }

  /** A user's memory may be freed under a message, which then gives an exception. */
  @Test
  public final void rule29_wrappedArenaMayClose() {
    MessageRules.run(subject(), MessageRules::wrappedArenaMayClose);
  }
}
