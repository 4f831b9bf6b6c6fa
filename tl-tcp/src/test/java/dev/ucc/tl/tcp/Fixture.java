package dev.ucc.tl.tcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.net.Credentials;
import dev.ucc.net.Service;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.tl.tcp.fake.FakeJob;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs ranks on the test's thread, on each backend, with a clock that a test can move. A test fails
 * if it leaves a descriptor or makes Netty log.
 */
@ParameterizedClass
@EnumSource(Backend.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Fixture {
  static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  static final MemorySegment NOTHING = MemorySegment.ofArray(new byte[0]);

  /** Longer than a test may take, so a sleep of this length must be ended by something else. */
  static final long FOREVER_NANOS = Long.MAX_VALUE;

  @Parameter Backend backend;

  final FakeJob job = new FakeJob("job", "secret");
  volatile long skippedNanos;

  private final Map<Integer, TcpContext> ranks = new HashMap<>();
  private final List<AutoCloseable> resources = new ArrayList<>();
  private final Logger rootLogger = Logger.getLogger("");
  private final Recorder logged = new Recorder();
  private List<String> descriptorsBefore;

  /** The two ends of a link. */
  record Pair(Link low, Link high) {}

  @BeforeEach
  void noteDescriptors() throws IOException {
    ServerSocketChannel.open().close(); // The JDK may keep a descriptor from its first socket.
    descriptorsBefore = descriptors();
    rootLogger.addHandler(logged);
  }

  @AfterEach
  void leavesNothingBehind() throws Exception {
    for (AutoCloseable resource : resources) {
      resource.close();
    }
    rootLogger.removeHandler(logged);
    assertEquals(List.of(), logged.messages);
    assertEquals(descriptorsBefore, descriptors());
  }

  <T extends AutoCloseable> T closing(T resource) {
    resources.add(resource);
    return resource;
  }

  TcpContext context(FakeJob owner, int rank) {
    return closing(new TcpContext(owner.environment(rank), backend, () -> skippedNanos));
  }

  TcpContext rank(int rank) {
    return ranks.computeIfAbsent(rank, _ -> context(job, rank));
  }

  InetSocketAddress addressOf(int rank) {
    return ListenerAddresses.decode(job.entry(rank, ListenerAddresses.KEY).join())
        .addresses()
        .getFirst();
  }

  Pair link(int low, int high) throws Exception {
    return open(new Pair(rank(low).connect(high), rank(high).connect(low)));
  }

  Pair open(Pair pair) throws Exception {
    until(
        () -> {
          boolean lowIsOpen = pair.low.open();
          return pair.high.open() && lowIsOpen;
        });
    return pair;
  }

  /** Repeats a step, with 10 µs on the clock between tries, so that no deadline is ever near. */
  void until(Callable<Boolean> step) throws Exception {
    while (!step.call()) {
      skip(10_000);
    }
  }

  synchronized void skip(long nanos) {
    skippedNanos += nanos;
  }

  void assertCarriesData(Pair pair) throws Exception {
    for (Link from : List.of(pair.low, pair.high)) {
      Link to = from.equals(pair.low) ? pair.high : pair.low;
      assertEquals(1, from.write(MemorySegment.ofArray(new byte[] {7}), NOTHING, 0, 0));
      var arrived = new byte[2];
      until(() -> to.read(MemorySegment.ofArray(arrived), 0, 2) != 0);
      assertEquals(List.of((byte) 7, (byte) 0), List.of(arrived[0], arrived[1]));
    }
  }

  /** Checks that nothing cuts a sleep short. A slow machine only makes a sleep longer. */
  static void assertSleepsThrough(TcpContext context) {
    long start = System.nanoTime();
    assertTrue(context.sleep(20_000_000));
    assertFalse(System.nanoTime() - start < 20_000_000, "the sleep ended early");
  }

  /** Returns this process's sockets and event descriptors, or nothing where it cannot tell. */
  static List<String> descriptors() throws IOException {
    Path folder = Path.of("/proc/self/fd");
    var targets = new ArrayList<String>();
    if (Files.isDirectory(folder)) {
      try (var links = Files.list(folder)) {
        for (Path link : links.toList()) {
          try {
            targets.add(Files.readSymbolicLink(link).toString());
          } catch (NoSuchFileException _) {
            // It was closed meanwhile.
          }
        }
      }
    }
    return targets.stream().filter(each -> each.matches("(socket|anon_inode).*")).sorted().toList();
  }

  private static final class Recorder extends Handler {
    final List<String> messages = new ArrayList<>();

    @Override
    public void publish(LogRecord record) {
      messages.add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  static Credentials credentials(TlEnvironment rank) {
    return new Credentials(Service.LINK, rank.jobId(), rank::sign);
  }
}
