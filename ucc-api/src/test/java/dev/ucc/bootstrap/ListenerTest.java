package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.await;
import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectUndisturbed;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.bootstrap.Job.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.net.Acceptor;
import dev.ucc.net.Credentials;
import dev.ucc.net.Dialer;
import dev.ucc.net.FrameServer;
import dev.ucc.net.HandshakeMessage;
import dev.ucc.net.HandshakeMessage.Kind;
import dev.ucc.net.Quietly;
import dev.ucc.net.Rejection;
import dev.ucc.net.Secret;
import dev.ucc.net.Service;
import dev.ucc.net.SocketAddresses;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store admits only holders of the job's secret, and others do not disturb the job. */
class ListenerTest {
  @AutoClose private final Job job = new Job(2);
  @AutoClose private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  @Test
  void healthCheckAndHttpRequestAreDropped() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    open(job.address()).close();
    try (Socket http = open(job.address())) {
      http.getOutputStream()
          .write(bytes("GET /health HTTP/1.1\r\nHost: localhost\r\nUser-Agent: probe\r\n\r\n"));
      expectDropped(http);
    }
    expectUndisturbed(ranks);
  }

  @Test
  void crowdOfStrangersPushesOutItsOldestAndKeepsNoRankOut() throws Exception {
    List<Socket> crowd = new ArrayList<>();
    try {
      for (int i = 0; i <= Acceptor.MAX_STRANGERS; i++) {
        crowd.add(open(job.address()));
        reply(crowd.getLast(), step(Kind.HELLO, Credentials.NO_NONCE));
      }
      // Well under the time after which it would be dropped for its silence.
      crowd.getFirst().setSoTimeout((int) (Acceptor.RESPONSE_NANOS / 2_000_000));
      expectDropped(crowd.getFirst());
      expectUndisturbed(job.joinAll());
    } finally {
      crowd.forEach(Quietly::close);
    }
  }

  @Test
  void rankOfAnotherJobIsToldSo() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    assertCannotReach(
        job.address(), "another", "it has another secret, so it belongs to another job");
    expectUndisturbed(ranks);
  }

  @Test
  void responseHoldsForOneChallenge() throws Exception {
    try (Socket first = open(job.address());
        Socket second = open(job.address())) {
      byte[] response = respond(first);
      reply(second, step(Kind.HELLO, Credentials.NO_NONCE));
      assertEquals(Kind.WELCOME, reply(first, response).kind());
      assertEquals(Kind.REFUSAL, reply(second, response).kind());
      expectDropped(second);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, FrameServer.MAX_FRAME_BYTES + 1, Integer.MAX_VALUE})
  void frameOfABadLengthEndsItsConnection(int length) throws Exception {
    List<StoreClient> ranks = job.joinAll();
    try (Socket socket = open(job.address())) {
      reply(socket, respond(socket));
      new DataOutputStream(socket.getOutputStream()).writeInt(length);
      expectDropped(socket);
    }
    expectUndisturbed(ranks);
  }

  @Test
  void rankNamesWhatAnsweredInTheStoresPlace() throws Exception {
    byte[] newer = HandshakeMessage.refusal(Service.STORE).encode();
    newer[5]++;
    expectRejected(newer, "it speaks version 2 of the protocol, and this rank version 1");
    expectRejected(bytes("220 mail is ready here\r\n"), "something other than UCC answered");
    expectRejected(
        HandshakeMessage.refusal(Service.LIGHTHOUSE).encode(),
        "something other than a store listens there");
    expectRejected(
        step(Kind.CHALLENGE, Credentials.NO_NONCE), "it did not prove that it belongs to this job");
  }

  @Test
  void secretIsNeverOnTheWire() throws Exception {
    String wire;
    try (ServerSocket relay = listen();
        Socket toStore = open(job.address())) {
      Future<String> recording =
          threads.submit(
              () -> {
                try (Socket fromRank = relay.accept()) {
                  Future<String> down = threads.submit(() -> pass(toStore, fromRank));
                  return pass(fromRank, toStore) + await(down);
                }
              });
      try (StoreClient rank = job.connect(rendezvous(address(relay), job.secret()))) {
        rank.send(new Join(0, 2, bytes("a card in the clear")));
        job.join(1);
        next(rank, Joined.class);
      }
      wire = await(recording);
    }
    assertTrue(
        wire.contains("a card in the clear") && wire.contains("card 1"),
        "both directions were recorded");
    assertEquals(64, job.secret().length());
    assertFalse(wire.contains(job.secret().substring(0, 16)));
    assertFalse(wire.contains(new String(HexFormat.of().parseHex(job.secret()), 0, 8, ISO_8859_1)));
  }

  @Test
  void signatureDependsOnSecretPurposeAndMessage() {
    List<byte[]> signatures =
        List.of(
            new Secret("a").sign("bc", bytes("d")),
            new Secret("a").sign("b", bytes("cd")),
            new Secret("a").sign("bc", bytes("e")),
            new Secret("z").sign("bc", bytes("d")),
            new Secret("a").sign("bc", bytes("d")));
    assertEquals(4, signatures.stream().map(HexFormat.of()::formatHex).distinct().count());
  }

  private void expectRejected(byte[] banner, String reason) throws Exception {
    try (ServerSocket other = listen()) {
      Future<byte[]> heard =
          threads.submit(
              () -> {
                try (Socket socket = other.accept()) {
                  socket.getOutputStream().write(banner);
                  return socket.getInputStream().readAllBytes();
                }
              });
      assertCannotReach(address(other), job.secret(), reason);
      assertFalse(text(await(heard)).contains(job.secret()));
    }
  }

  /** With no time limit, so that a rank which tried again would never return. */
  private static void assertCannotReach(InetSocketAddress address, String secret, String reason) {
    assertEquals(
        "tried " + SocketAddresses.format(address) + " (" + reason + ")",
        assertThrows(
                Rejection.class,
                () ->
                    StoreClient.connect(rendezvous(address, secret), Long.MAX_VALUE, Job.DEFAULTS))
            .getMessage());
  }

  private static Rendezvous rendezvous(InetSocketAddress address, String secret) {
    return Rendezvous.launched("0", "2", SocketAddresses.format(address), secret);
  }

  private static String pass(Socket from, Socket to) throws IOException {
    ByteArrayOutputStream seen = new ByteArrayOutputStream();
    byte[] piece = new byte[4096];
    for (int n = from.getInputStream().read(piece); n > 0; n = from.getInputStream().read(piece)) {
      seen.write(piece, 0, n);
      to.getOutputStream().write(piece, 0, n);
    }
    to.shutdownOutput();
    return seen.toString(ISO_8859_1);
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static InetSocketAddress address(ServerSocket socket) {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  private static Socket open(InetSocketAddress address) throws IOException {
    Socket socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout((int) Job.LIMIT.toMillis());
    return socket;
  }

  private byte[] step(Kind kind, UUID theirNonce) {
    Credentials member = Credentials.of(Service.STORE, new Secret(job.secret()));
    return member.sign(kind, Dialer.ANONYMOUS, 0, new UUID(1, 2), theirNonce, new byte[0]).encode();
  }

  /** Says hello, and returns the response to the store's challenge. */
  private byte[] respond(Socket socket) throws IOException {
    return step(Kind.RESPONSE, reply(socket, step(Kind.HELLO, Credentials.NO_NONCE)).nonce());
  }

  private static HandshakeMessage reply(Socket socket, byte[] message) throws IOException {
    socket.getOutputStream().write(message);
    return HandshakeMessage.decode(socket.getInputStream().readNBytes(HandshakeMessage.BYTES));
  }

  /** Reads to the end, which fails by timing out if the store keeps the connection. */
  private static void expectDropped(Socket socket) throws IOException {
    try {
      assertEquals(0, socket.getInputStream().readAllBytes().length);
    } catch (SocketException e) {
      // Closing with bytes unread resets the connection.
      assertTrue(e.getMessage().contains("reset"), e.getMessage());
    }
  }
}
