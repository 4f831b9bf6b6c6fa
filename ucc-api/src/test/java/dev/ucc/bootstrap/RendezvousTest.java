package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.await;
import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectNothing;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.spi.ListenPolicy.ANY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import dev.ucc.bootstrap.Message.Died;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.net.SocketAddresses;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reaching the store, from a launcher's variables or through the caller's own allgather. */
class RendezvousTest {
  @AutoClose private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  @Test
  void launchersVariablesLeadToItsStore() throws Exception {
    try (StoreServer store = StoreServer.onLoopback(2, ListenPolicy.ANY)) {
      Map<String, String> set = store.environment(1);
      Rendezvous rendezvous =
          Rendezvous.launched(
              set.get("UCC_RANK"),
              set.get("UCC_WORLD_SIZE"),
              set.get("UCC_RENDEZVOUS"),
              set.get("UCC_SECRET"));
      assertEquals(
          List.of(1, 2, -1), List.of(rendezvous.rank(), rendezvous.size(), rendezvous.holder()));
      assertTrue(rendezvous.loopbackOnly());
      try (StoreClient client =
          StoreClient.connect(rendezvous, Job.LIMIT.toNanos(), Job.DEFAULTS)) {
        client.send(new Join(1, 2, bytes("")));
        assertEquals(List.of(0), expectNothing(client));
      }
    }
  }

  @Test
  void jobOfOneNeedsNoStore() {
    for (Rendezvous alone :
        List.of(
            Rendezvous.launched("", "", "", ""),
            Rendezvous.launched("0", "1", "", ""),
            OwnRendezvous.meet(0, 1, ANY, _ -> List.of()))) {
      assertEquals(1, alone.size());
      assertEquals(List.of(), alone.addresses());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:5, 127.0.0.1:5, true",
    "[::1]:5, [0:0:0:0:0:0:0:1]:5, true",
    "192.0.2.1:65535, 192.0.2.1:65535, false"
  })
  void readsAnAddress(String given, String formatted, boolean loopback) {
    Rendezvous rendezvous = Rendezvous.launched("0", "2", given, "secret");
    assertEquals(formatted, SocketAddresses.format(rendezvous.addresses().getFirst()));
    assertEquals(loopback, rendezvous.loopbackOnly());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | ''  | 127.0.0.1:5     | s  | UCC_WORLD_SIZE is not set
          '' | 2   | 127.0.0.1:5     | s  | UCC_RANK is not set
          0  | 2   | ''              | s  | UCC_RENDEZVOUS is not set
          0  | 2   | 127.0.0.1:5     | '' | UCC_SECRET is not set
          2  | 2   | 127.0.0.1:5     | s  | UCC_RANK is "2"; it must be a whole number from 0 to 1
          0  | two | 127.0.0.1:5     | s  | UCC_WORLD_SIZE is "two"; it must be a whole number from 1
          0  | 2   | 127.0.0.1       | s  | UCC_RENDEZVOUS is "127.0.0.1"; it must be host:port
          0  | 2   | 127.0.0.1:65536 | s  | The port in UCC_RENDEZVOUS is "65536"
          """)
  void namesABadVariable(String rank, String size, String address, String secret, String start) {
    String message =
        assertThrows(ConfigException.class, () -> Rendezvous.launched(rank, size, address, secret))
            .getMessage();
    assertTrue(message.startsWith(start), message);
  }

  @Test
  void unreachableStoreListsEachAddressAndAnInterruptEndsTheWait() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      InetSocketAddress address = (InetSocketAddress) notListening.getLocalSocketAddress();
      Rendezvous rendezvous =
          new Rendezvous(
              1,
              2,
              List.of(InetSocketAddress.createUnresolved("nowhere.invalid", 5), address),
              "hidden",
              null,
              0);
      String message =
          assertThrows(IOException.class, () -> StoreClient.connect(rendezvous, 0, Job.DEFAULTS))
              .getMessage();
      assertTrue(
          message.contains(
              "nowhere.invalid:5 (the host name is unknown), "
                  + SocketAddresses.format(address)
                  + " ("),
          message);
      assertFalse(message.contains("hidden"));
      for (long limitNanos : new long[] {0, Long.MAX_VALUE}) {
        Thread.currentThread().interrupt();
        assertThrows(
            InterruptedException.class,
            () -> StoreClient.connect(rendezvous, limitNanos, Job.DEFAULTS));
      }
    } finally {
      assertFalse(Thread.interrupted());
    }
  }

  @Test
  void rankZeroHoldsTheStoreUntilAllHaveLeft() throws Exception {
    List<Rendezvous> met = meet(3);
    List<StoreClient> ranks = new ArrayList<>();
    for (Rendezvous rendezvous : met) {
      assertEquals(0, rendezvous.holder());
      assertTrue(rendezvous.loopbackOnly());
      ranks.add(StoreClient.connect(rendezvous, Job.LIMIT.toNanos(), Job.DEFAULTS));
      ranks.getLast().send(new Join(rendezvous.rank(), 3, bytes("")));
    }
    for (StoreClient rank : ranks) {
      next(rank, Joined.class);
    }
    ranks.get(0).close();
    Semaphore waits = new Semaphore(0);
    Future<?> released =
        threads.submit(
            () ->
                met.get(0)
                    .release(
                        () -> {
                          waits.release();
                          return false;
                        }));
    assertTrue(waits.tryAcquire(2, Job.LIMIT.toSeconds(), TimeUnit.SECONDS));
    ranks.get(1).close();
    met.get(1).release(() -> false);
    expectNothing(ranks.get(2));
    assertFalse(released.isDone());
    ranks.get(2).disconnect();
    await(released);
  }

  @Test
  @Tag("long")
  void holderDoesNotWaitForEverAfterAFailure() throws Exception {
    List<Rendezvous> met = meet(2);
    try (StoreClient stuck = StoreClient.connect(met.get(1), Job.LIMIT.toNanos(), Job.DEFAULTS)) {
      stuck.send(new Join(1, 2, bytes("")));
      met.get(0).release(() -> true);
      assertEquals(-1, next(stuck, Died.class).rank());
    }
  }

  @Test
  void ranksOnOtherMachinesGetTheHoldersAddresses() {
    WireWriter holder =
        new WireWriter()
            .put(0)
            .put("elsewhere")
            .put("secret")
            .put(List.of(new byte[] {127, 0, 0, 1, 0, 4}))
            .put("")
            .put(List.of(new byte[] {127, 0, 0, 1, 0, 6}, new byte[] {(byte) 192, 0, 2, 1, 0, 5}))
            .put("");
    Rendezvous rendezvous = OwnRendezvous.meet(1, 2, ANY, own -> List.of(holder.toBytes(), own));
    assertEquals(
        List.of("192.0.2.1:5"),
        rendezvous.addresses().stream().map(SocketAddresses::format).toList());
    assertEquals("secret", rendezvous.secret());
  }

  @Test
  void brokenAllgatherIsNamed() {
    assertBroken("returned 1 values for 2 ranks", () -> OwnRendezvous.meet(1, 2, ANY, List::of));
    assertBroken(
        "returned rank 1's value at index 0; it must be in rank order",
        () -> OwnRendezvous.meet(1, 2, ANY, own -> List.of(own, own)));
    assertBroken(
        "did not return each rank's bytes as they were given",
        () -> OwnRendezvous.meet(1, 2, ANY, own -> List.of(new byte[0], own)));
    assertBroken(
        "did not return each rank's bytes as they were given",
        () ->
            OwnRendezvous.meet(
                0,
                2,
                ANY,
                own -> List.of(Arrays.copyOf(own, 9), new WireWriter().put(1).put("").toBytes())));
  }

  private static void assertBroken(String how, Executable meet) {
    assertEquals(
        "init: the allgather " + how,
        assertThrows(IllegalArgumentException.class, meet).getMessage());
  }

  private List<Rendezvous> meet(int size) {
    byte[][] offers = new byte[size][];
    Phaser allOffered = new Phaser(size);
    List<CompletableFuture<Rendezvous>> met = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int rank = i;
      met.add(
          CompletableFuture.supplyAsync(
              () ->
                  OwnRendezvous.meet(
                      rank,
                      size,
                      ANY,
                      offer -> {
                        offers[rank] = offer;
                        allOffered.arriveAndAwaitAdvance();
                        return List.of(offers);
                      }),
              threads));
    }
    return met.stream().map(CompletableFuture::join).toList();
  }
}
