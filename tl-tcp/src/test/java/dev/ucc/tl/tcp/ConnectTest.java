package dev.ucc.tl.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.net.Dialer;
import dev.ucc.net.HandshakeMessage;
import dev.ucc.spi.Link;
import dev.ucc.tl.tcp.fake.FakeJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Making links, failing to, and closing on the way. */
class ConnectTest extends Fixture {
  @Test
  void onlyLowerRanksListenAndOnLoopback() throws Exception {
    for (int low = 0; low < 3; low++) {
      for (int high = low + 1; high < 4; high++) {
        assertCarriesData(link(low, high));
      }
      ListenerAddresses contact =
          ListenerAddresses.decode(job.entry(low, ListenerAddresses.KEY).join());
      assertEquals(
          List.of(LOOPBACK),
          contact.addresses().stream().map(InetSocketAddress::getAddress).toList());
    }
    assertFalse(job.entry(3, ListenerAddresses.KEY).isDone());
  }

  @Test
  void aContextWithoutLinksOpensNothing() throws Exception {
    List<String> before = descriptors();
    assertEquals(0, rank(0).progress());
    assertFalse(rank(0).sleep(FOREVER_NANOS));
    assertThrows(IllegalArgumentException.class, () -> rank(0).connect(0));
    assertThrows(IllegalArgumentException.class, () -> rank(0).connect(8));
    assertEquals(before, descriptors());
  }

  @Test
  void theDiallerMayStartBeforeTheListener() throws Exception {
    Link high = rank(1).connect(0);
    skip(MINUTES.toNanos(5));
    assertFalse(high.open());
    assertCarriesData(open(new Pair(rank(0).connect(1), high)));
  }

  @Test
  void aDiallerIsAdmittedBeforeItIsExpectedAndWaitsQuietly() throws Exception {
    link(0, 1);
    Link early = rank(2).connect(0);
    Link departed = rank(3).connect(0);
    for (Link link : List.of(early, departed)) {
      until(() -> rank(0).progress() >= 0 && link.open());
    }
    departed.close();
    skip(MINUTES.toNanos(5));
    rank(0).progress();
    assertSleepsThrough(rank(0));
    assertCarriesData(open(new Pair(rank(0).connect(2), early)));
  }

  @Test
  void eitherRankMayFreezeAtAnyStep() throws Exception {
    for (int frozen = 0; frozen < 2; frozen++) {
      for (int steps = 0; steps < 4; steps++) {
        var other = new FakeJob("job", "secret");
        var pair = new Pair(context(other, 0).connect(1), context(other, 1).connect(0));
        for (int i = 0; i < steps; i++) {
          pair.high().open();
          pair.low().open();
        }
        Link awake = frozen == 0 ? pair.high() : pair.low();
        for (int second = 0; second < 300; second++) {
          awake.open();
          skip(SECONDS.toNanos(1));
        }
        skip(SECONDS.toNanos(2)); // The longest pause between rounds.
        assertCarriesData(open(pair));
      }
    }
  }

  @Test
  void addressesAreTriedInOrderPastRefusalAndSilence() throws Exception {
    Link low = rank(0).connect(1);
    ServerSocketChannel silent = server();
    Link high = dial(job("job", "secret", refusing(), address(silent), addressOf(0)));
    until(() -> !high.open() && accepted(silent) != null);
    assertFalse(high.open());
    skip(Dialer.FIRST_ANSWER_NANOS);
    assertCarriesData(open(new Pair(low, high)));
  }

  @Test
  void aFailureListsEachAddress() throws Exception {
    InetSocketAddress refusing = refusing();
    ServerSocketChannel web = server();
    rank(0).connect(1);
    Link high = dial(job("other", "secret", refusing, address(web), addressOf(0)));
    var error =
        assertThrows(
            IOException.class,
            () ->
                until(
                    () -> {
                      SocketChannel caller = accepted(web);
                      if (caller != null) {
                        caller.write(ByteBuffer.wrap("HTTP/1.1 400".getBytes(US_ASCII)));
                      }
                      rank(0).progress();
                      return high.open();
                    }));
    assertEquals(
        ("cannot connect to rank 0: 127.0.0.1:%d (connection refused), 127.0.0.1:%d (something"
                + " other than UCC answered), 127.0.0.1:%d (it refused: it is another job or"
                + " rank, or has given up this link); check that it is running, and any firewall"
                + " (UCC_TL_TCP_IFACE, UCC_TL_TCP_PORT_RANGE)")
            .formatted(refusing.getPort(), address(web).getPort(), addressOf(0).getPort()),
        error.getMessage());
    assertThrows(IOException.class, high::open);
  }

  @Test
  void anAddressThatTakesNoConnectionIsRuledOutInTime() throws Exception {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    // Linux ignores a call to a full queue, as a firewall would.
    var full = closing(new ServerSocket(0, 1, LOOPBACK));
    for (int i = 0; i < 2; i++) {
      closing(new Socket(LOOPBACK, full.getLocalPort()));
    }
    Link high = dial(job("job", "secret", (InetSocketAddress) full.getLocalSocketAddress()));
    var error =
        assertThrows(
            IOException.class,
            () -> {
              for (int tenth = 0; tenth < 220; tenth++) {
                assertFalse(high.open());
                skip(SECONDS.toNanos(1) / 10);
              }
            });
    assertTrue(error.getMessage().contains("(no answer in 12 s)"), error.getMessage());
  }

  @Test
  void aListenerMustProveItselfToo() throws Exception {
    ServerSocketChannel impostor = server();
    Link high = dial(job("job", "secret", address(impostor)));
    var forger = credentials(new FakeJob("job", "guess").environment(0));
    assertFalse(high.open());
    impostor.configureBlocking(true);
    Socket caller = closing(impostor.accept()).socket();
    until(() -> !high.open() && caller.getInputStream().available() > 0);
    var hello = HandshakeMessage.decode(caller.getInputStream().readNBytes(64));
    var challenge =
        forger.sign(
            HandshakeMessage.Kind.CHALLENGE, 1, 0, new UUID(1, 2), hello.nonce(), new byte[0]);
    caller.getOutputStream().write(challenge.encode());
    String message = assertThrows(IOException.class, () -> until(high::open)).getMessage();
    assertTrue(message.contains("it did not prove that it belongs to this job"), message);
  }

  @Test
  void aFailedLookupFailsTheLink() throws Exception {
    job.entry(0, ListenerAddresses.KEY).completeExceptionally(new IOException("the store is gone"));
    Link high = rank(1).connect(0);
    assertEquals(
        "cannot learn the address of rank 0: the store is gone",
        assertThrows(IOException.class, high::open).getMessage());
    rank(1).close();
    high.close();
  }

  @Test
  void anotherHostsLoopbackIsNeverDialled() throws Exception {
    job.loopbackOnly = false;
    job.entry(0, ListenerAddresses.KEY)
        .complete(new ListenerAddresses("elsewhere", List.of(refusing())).encode());
    String message = assertThrows(IOException.class, rank(1).connect(0)::open).getMessage();
    assertTrue(message.contains("(not tried, as on this host that address is its own)"), message);
  }

  @Test
  void ipv6AloneWorks() throws Exception {
    InetAddress loopback6 = InetAddress.ofLiteral("::1");
    assumeTrue(NetworkInterface.getByInetAddress(loopback6) != null);
    job.loopbackOnly = false;
    job.settings.put("UCC_TL_TCP_IFACE", "::1/128");
    assertCarriesData(link(0, 1));
    assertEquals(loopback6, addressOf(0).getAddress());
  }

  @Test
  void thePortRangeIsKeptToAndFreeAgainAfterAJob() throws Exception {
    Pair first = link(0, 1);
    int port = addressOf(0).getPort();
    job.settings.put("UCC_TL_TCP_PORT_RANGE", "" + port);
    job.settings.put("UCC_TL_TCP_IFACE", "127.0.0.1");
    job.loopbackOnly = false;
    assertEquals(
        "cannot listen with UCC_TL_TCP_PORT_RANGE=%d-%d: 127.0.0.1 (address already in use)"
            .formatted(port, port),
        assertThrows(IOException.class, () -> rank(2).connect(3)).getMessage());
    first.low().close();
    rank(0).close();
    assertCarriesData(link(2, 3));
    assertEquals(port, addressOf(2).getPort());
  }

  @Test
  void closingTwiceAtAnyStepHarmsNoOtherContext() throws Exception {
    for (int steps = 0; steps < 5; steps++) {
      var other = new FakeJob("job", "secret");
      List<String> before = descriptors();
      List<TcpContext> contexts = List.of(context(other, 0), context(other, 1));
      var pair = new Pair(contexts.get(0).connect(1), contexts.get(1).connect(0));
      for (int i = 0; i < steps; i++) {
        pair.high().open();
        pair.low().open();
      }
      contexts.forEach(TcpContext::close);
      assertEquals(before, descriptors());

      Pair heir = link(steps, 7); // It is given the same descriptor numbers.
      for (TcpContext context : contexts) {
        context.close();
        context.wakeup();
        assertEquals(0, context.progress());
        assertThrows(IOException.class, () -> context.connect(5));
      }
      for (Link link : List.of(pair.low(), pair.high())) {
        link.close();
        assertThrows(IOException.class, link::open);
        assertThrows(IOException.class, () -> link.write(NOTHING, NOTHING, 0, 0));
      }
      assertCarriesData(heir);
    }
  }

  @Test
  void aDiallerLearnsThatTheListenerHasGivenUp() throws Exception {
    rank(0).connect(1).close();
    Link high = rank(1).connect(0);
    var error =
        assertThrows(IOException.class, () -> until(() -> rank(0).progress() >= 0 && high.open()));
    assertTrue(error.getMessage().contains("has given up this link"), error.getMessage());
  }

  private static FakeJob job(String id, String secret, InetSocketAddress... rankZero) {
    var other = new FakeJob(id, secret);
    other
        .entry(0, ListenerAddresses.KEY)
        .complete(new ListenerAddresses("", List.of(rankZero)).encode());
    return other;
  }

  private Link dial(FakeJob other) throws IOException {
    return context(other, 1).connect(0);
  }

  /** Returns a port that this test holds and nobody listens on. */
  private InetSocketAddress refusing() throws IOException {
    SocketChannel holder = closing(SocketChannel.open());
    return (InetSocketAddress) holder.bind(new InetSocketAddress(LOOPBACK, 0)).getLocalAddress();
  }

  private ServerSocketChannel server() throws IOException {
    ServerSocketChannel server = closing(ServerSocketChannel.open());
    server.bind(new InetSocketAddress(LOOPBACK, 0)).configureBlocking(false);
    return server;
  }

  private SocketChannel accepted(ServerSocketChannel server) throws IOException {
    SocketChannel caller = server.accept();
    return caller == null ? null : closing(caller);
  }

  private static InetSocketAddress address(ServerSocketChannel server) throws IOException {
    return (InetSocketAddress) server.getLocalAddress();
  }
}
