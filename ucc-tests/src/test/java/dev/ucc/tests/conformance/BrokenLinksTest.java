package dev.ucc.tests.conformance;

import static dev.ucc.tests.conformance.BrokenCollectivesTest.assertFails;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.kit.ForwardingContext;
import dev.ucc.kit.ForwardingLink;
import dev.ucc.kit.ForwardingTransport;
import dev.ucc.spi.Link;
import dev.ucc.spi.Setting;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Transports whose links or lifetimes are wrong in one way must fail the rule about that. */
@Tag("long")
class BrokenLinksTest {
  private static Transport withContext(UnaryOperator<TlContext> fault) {
    return new ForwardingTransport(Small.real("tcp")) {
      @Override
      public TlContext createContext(TlEnvironment environment) {
        return fault.apply(super.createContext(environment));
      }
    };
  }

  private static Transport withLink(UnaryOperator<Link> fault) {
    return withContext(
        real ->
            new ForwardingContext(real) {
              @Override
              public Link connect(int peer) throws IOException {
                return fault.apply(super.connect(peer));
              }
            });
  }

  /** Opens sockets that are neither bound nor connected, and closes them when the test ends. */
  private static final class Hoard implements AutoCloseable {
    private final List<SocketChannel> sockets = new CopyOnWriteArrayList<>();

    <T> T openOne(T result) {
      try {
        sockets.add(SocketChannel.open());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return result;
    }

    @Override
    public void close() throws IOException {
      for (SocketChannel socket : sockets) {
        socket.close();
      }
    }
  }

  /** An impatient kit has no time for loading classes. */
  @BeforeAll
  @SuppressWarnings("JUnitMethodInvoked") // The kit's rules are what this class tests.
  static void warmUp() {
    Small.of(Small.real("tcp")).rule21_closedPeerIsNamed();
  }

  @Test
  void aBadDefaultBreaksRule12() {
    Transport careless =
        new ForwardingTransport(Small.real("tcp")) {
          @Override
          public List<Setting<?>> settings() {
            return List.of(Setting.ofBoolean("UCC_TL_TCP_FAST", "maybe", "Whether to be fast."));
          }
        };
    assertFails("yes or no", Small.of(careless)::rule12_describesItself);
  }

  @Test
  void aSocketAtCreationBreaksRule13() throws IOException {
    try (Hoard hoard = new Hoard()) {
      assertFails(
          "creating a context reserved: [descriptor",
          Small.impatient(withContext(hoard::openOne))::rule13_startsLazily);
    }
  }

  @Test
  void reorderingBreaksRule14() {
    UnaryOperator<Link> swapping =
        real ->
            new ForwardingLink(real) {
              @Override
              public int write(MemorySegment header, MemorySegment body, long offset, int length)
                  throws IOException {
                return length > 128
                    ? super.write(header, body, offset, length)
                    : super.write(body.asSlice(offset, length), header, 0, (int) header.byteSize());
              }
            };
    assertFails("first wrong byte", Small.of(withLink(swapping))::rule14_linkCarriesAStream);
  }

  @Test
  void writingFirstToAConnectionThatIsDiscardedBreaksRule15() {
    UnaryOperator<Link> crossed =
        real ->
            new ForwardingLink(real) {
              private boolean lostOne;

              @Override
              public int write(MemorySegment header, MemorySegment body, long offset, int length)
                  throws IOException {
                if (lostOne || length == 0) {
                  return super.write(header, body, offset, length);
                }
                lostOne = true;
                return (int) header.byteSize() + length;
              }
            };
    assertFails("sender and number", Small.of(withLink(crossed))::rule15_bothEndsMayDial);
  }

  @Test
  void takingEverythingBreaksRule16() {
    UnaryOperator<Link> bottomless =
        real ->
            new ForwardingLink(real) {
              @Override
              public int write(MemorySegment header, MemorySegment body, long offset, int length) {
                return (int) header.byteSize() + length;
              }
            };
    assertFails(
        "without limit", Small.of(withLink(bottomless))::rule16_slowReceiverHoldsTheSenderBack);
  }

  @Test
  void ignoringAWakeupBreaksRule17() {
    UnaryOperator<TlContext> deaf =
        real ->
            new ForwardingContext(real) {
              @Override
              public boolean sleep(long maxNanos) {
                LockSupport.parkNanos(maxNanos);
                return true;
              }
            };
    assertFails("blocks", Small.impatient(withContext(deaf))::rule17_sleepEnds);
  }

  @Test
  void closingWhatAllJobsShareBreaksRule19() {
    AtomicInteger closings = new AtomicInteger();
    UnaryOperator<TlContext> selfish =
        real ->
            new ForwardingContext(real) {
              @Override
              public Link connect(int peer) throws IOException {
                return brokenByAClosing(super.connect(peer), closings);
              }

              @Override
              public void close() {
                closings.incrementAndGet();
                super.close();
              }
            };
    assertFails("the shared loop is closed", Small.of(withContext(selfish))::rule19_closingIsSafe);
  }

  private static Link brokenByAClosing(Link real, AtomicInteger closings) {
    int before = closings.get();
    return new ForwardingLink(real) {
      @Override
      public int write(MemorySegment header, MemorySegment body, long offset, int length)
          throws IOException {
        if (closings.get() != before) {
          throw new IOException("the shared loop is closed");
        }
        return super.write(header, body, offset, length);
      }

      @Override
      public int read(MemorySegment into, long offset, int length) throws IOException {
        if (closings.get() != before) {
          throw new IOException("the shared loop is closed");
        }
        return super.read(into, offset, length);
      }
    };
  }

  @Test
  void aSocketLeftOpenBreaksRule20() throws IOException {
    try (Hoard hoard = new Hoard()) {
      assertFails(
          "closed jobs left: [descriptor", Small.of(withLink(hoard::openOne))::rule20_nothingLeaks);
    }
  }

  @Test
  void hidingTheEndOfTheStreamBreaksRules21And22() {
    UnaryOperator<Link> endless =
        real ->
            new ForwardingLink(real) {
              @Override
              public int read(MemorySegment into, long offset, int length) throws IOException {
                return Math.max(0, super.read(into, offset, length));
              }
            };
    Small suite = Small.impatient(withLink(endless));
    assertFails("did not end", suite::rule21_closedPeerIsNamed);
    // A survivor that closes well after the other misses that one's end too, and so fails first.
    String words = assertThrows(Throwable.class, suite::rule22_deadPeerIsNamed).getMessage();
    assertTrue(
        words.contains("PeerFailedException") || words.contains("may not have got all"), words);
  }

  @Test
  void swallowingAClosedArenaBreaksRule25() {
    UnaryOperator<Link> mute =
        real ->
            new ForwardingLink(real) {
              @Override
              public int write(MemorySegment header, MemorySegment body, long offset, int length)
                  throws IOException {
                return body.scope().isAlive() ? super.write(header, body, offset, length) : 0;
              }
            };
    assertFails(
        "IllegalStateException", Small.of(withLink(mute))::rule25_closedArenaGivesAnException);
  }
}
