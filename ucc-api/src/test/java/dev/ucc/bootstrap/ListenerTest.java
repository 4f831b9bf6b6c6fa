package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.await;
import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectUndisturbed;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.bootstrap.Job.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.UccException;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.spi.ListenPolicy;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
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
  void silentConnectionIsDroppedAtItsLimit() throws Exception {
    AtomicInteger heard = new AtomicInteger();
    FrameServer.Handler handler =
        new FrameServer.Handler() {
          @Override
          public void frame(FrameChannel from, byte[] frame) {
            heard.incrementAndGet();
          }

          @Override
          public void closed(FrameChannel channel, Exception cause) {
            heard.incrementAndGet();
          }

          @Override
          public long tick() {
            return 0;
          }
        };
    InetSocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (FrameServer server =
        new FrameServer(
            Service.STORE,
            List.of(ListenPolicy.listenOn(any)),
            "secret",
            Duration.ofMillis(50),
            handler)) {
      server.start();
      try (Socket silent = open(server.address())) {
        expectDropped(silent);
      }
    }
    assertEquals(0, heard.get());
  }

  @Test
  void crowdOfStrangersPushesOutItsOldestAndKeepsNoRankOut() throws Exception {
    List<Socket> crowd = new ArrayList<>();
    try {
      for (int i = 0; i <= FrameServer.MAX_STRANGERS; i++) {
        crowd.add(open(job.address()));
        greeting(crowd.getLast());
      }
      // Well under the time after which it would be dropped for its silence.
      crowd.getFirst().setSoTimeout((int) FrameServer.STRANGER_LIMIT.toMillis() / 2);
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
  void answerHoldsForOneChallengeAndOneVersion() throws Exception {
    Secret secret = new Secret(job.secret());
    try (Socket first = open(job.address());
        Socket second = open(job.address());
        Socket newer = open(job.address())) {
      byte[] challenge = greeting(first);
      byte[] answer = Handshake.answer(secret, challenge, Handshake.greeting(Service.STORE));
      assertArrayEquals(Handshake.serverProof(secret, challenge, answer), reply(first, answer));
      greeting(second);
      assertArrayEquals(new byte[Handshake.PROOF_BYTES], reply(second, answer));
      assertArrayEquals(
          new byte[Handshake.PROOF_BYTES],
          reply(newer, Handshake.answer(secret, greeting(newer), greetingOfVersion(2))));
      expectDropped(second);
      expectDropped(newer);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, FrameServer.MAX_FRAME_BYTES + 1, Integer.MAX_VALUE})
  void frameOfABadLengthEndsItsConnection(int length) throws Exception {
    List<StoreClient> ranks = job.joinAll();
    try (Socket socket = open(job.address())) {
      reply(
          socket,
          Handshake.answer(
              new Secret(job.secret()), greeting(socket), Handshake.greeting(Service.STORE)));
      new DataOutputStream(socket.getOutputStream()).writeInt(length);
      expectDropped(socket);
    }
    expectUndisturbed(ranks);
  }

  @Test
  void rankNamesWhatAnsweredInTheStoresPlace() throws Exception {
    expectRejected(greetingOfVersion(2), "it speaks protocol 2, and this rank 1");
    expectRejected(
        bytes("220 mail is ready here\r\n"), "something other than a store listens there");
    expectRejected(
        Arrays.copyOf(Handshake.greeting(Service.STORE), Handshake.ANSWER_BYTES),
        "it has another secret, so it belongs to another job");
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
        "init: cannot reach the job's store; tried {"
            + Rendezvous.format(address)
            + "="
            + reason
            + "}",
        assertThrows(
                UccException.class,
                () ->
                    StoreClient.connect(
                        rendezvous(address, secret), Long.MAX_VALUE, Duration.ofMinutes(1)))
            .getMessage());
  }

  private static Rendezvous rendezvous(InetSocketAddress address, String secret) {
    return Rendezvous.launched("0", "2", Rendezvous.format(address), secret);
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

  private static byte[] greeting(Socket socket) throws IOException {
    return socket.getInputStream().readNBytes(Handshake.GREETING_BYTES);
  }

  private static byte[] greetingOfVersion(int version) {
    byte[] greeting = Handshake.greeting(Service.STORE);
    ByteBuffer.wrap(greeting).putInt(Integer.BYTES, version);
    return greeting;
  }

  private static byte[] reply(Socket socket, byte[] answer) throws IOException {
    socket.getOutputStream().write(answer);
    return socket.getInputStream().readNBytes(Handshake.PROOF_BYTES);
  }

  /** Reads to the end, which fails by timing out if the store keeps the connection. */
  private static void expectDropped(Socket socket) throws IOException {
    try {
      assertTrue(socket.getInputStream().readAllBytes().length <= Handshake.ANSWER_BYTES);
    } catch (SocketException e) {
      // Closing with bytes unread resets the connection.
      assertTrue(e.getMessage().contains("reset"), e.getMessage());
    }
  }
}
