package dev.ucc.bootstrap.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.bootstrap.Admission;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.spi.ListenPolicy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ranks as threads, which meet in a folder or at a port. */
@Timeout(120)
class LauncherRendezvousTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
  @TempDir Path folder;

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
    threads.close();
  }

  /** Returns the id of the job that the rank has joined. */
  private String join(String variables) throws InterruptedException {
    return leave(open(variables));
  }

  private Admission open(String variables) throws InterruptedException {
    LauncherDetection place = Places.of("java " + variables);
    JoinDeadline deadline = new JoinDeadline(place.settings, warnings::add, Long::toString);
    return LauncherRendezvous.hold(place, ListenPolicy.ANY, deadline, new byte[0]);
  }

  private static String leave(Admission met) {
    assertTrue(met.rendezvous().loopbackOnly());
    met.client().close();
    met.rendezvous().release(() -> false);
    return met.jobId();
  }

  private Future<String> start(String variables) {
    return threads.submit(() -> join(variables));
  }

  /** Returns once the rank has found that it must wait. */
  private Future<String> startWaiting(String variables, String warning) throws Exception {
    Future<String> rank = start(variables + " UCC_WARN_AFTER=1ms");
    String said = warnings.take();
    assertTrue(said.contains(warning), said);
    return rank;
  }

  private String inFolder(int rank, int size) {
    return "RANK=%d WORLD_SIZE=%d LOCAL_WORLD_SIZE=%d UCC_RENDEZVOUS=%s"
        .formatted(rank, size, size, folder);
  }

  private static Throwable assertFails(Future<String> rank, String words) {
    Throwable cause = assertThrows(ExecutionException.class, rank::get).getCause();
    assertTrue(cause.getMessage().contains(words), cause::toString);
    return cause;
  }

  private Path meetingFolder() throws Exception {
    try (var files = Files.list(folder)) {
      return files.filter(Files::isDirectory).findFirst().orElseThrow();
    }
  }

  @Test
  void torchrunsVariablesSufficeThoughItsPortIsHeld() throws Exception {
    try (var held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String job = " WORLD_SIZE=2 MASTER_ADDR=localhost MASTER_PORT=" + held.getLocalPort();
      Future<String> second = startWaiting("RANK=1" + job, "no invitation");
      assertEquals(join("RANK=0" + job), second.get());
    }
  }

  @Test
  void manyContextsInARowPairUpAndLeaveNothing() throws Exception {
    Future<List<String>> other = threads.submit(() -> joinOften(inFolder(1, 2)));
    assertEquals(joinOften(inFolder(0, 2)), other.get());
    assertEquals(List.of(), List.of(folder.toFile().list()));
  }

  private List<String> joinOften(String variables) throws InterruptedException {
    return List.of(join(variables), join(variables), join(variables), join(variables));
  }

  @Test
  void aStaleInvitationMisleadsNobodyAndAnOpenFolderIsRefused() throws Exception {
    Future<String> first = startWaiting(inFolder(0, 2), "rank 1 did not join");
    Path meeting = meetingFolder();
    Path file = meeting.resolve("invitation");
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    String old = Files.readString(file);
    assertFails(start(inFolder(0, 2)), "another rank 0 is waiting");
    assertEquals(join(inFolder(1, 2)), first.get());
    assertFalse(Files.exists(meeting));

    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Files.createDirectory(meeting);
      Files.writeString(file, old.replaceAll("[0-9]+$", Integer.toString(deaf.getLocalPort())));
      Files.setPosixFilePermissions(meeting, PosixFilePermissions.fromString("rwxrwxrwx"));
      assertFails(start(inFolder(0, 2)), "the mode rwxrwxrwx");
      assertFails(start(inFolder(1, 2)), "the mode rwxrwxrwx");
      Files.setPosixFilePermissions(meeting, PosixFilePermissions.fromString("rwx------"));
      Future<String> second = startWaiting(inFolder(1, 2), "cannot reach rank 0: tried");
      assertEquals(join(inFolder(0, 2)), second.get());
    }
  }

  @Test
  void theTimeoutNamesWhoIsAbsent() throws Exception {
    assertFails(start(inFolder(1, 3) + " UCC_TIMEOUT=50ms"), "rank 0 did not join");
    assertFails(start(inFolder(0, 3) + " UCC_TIMEOUT=50ms"), "ranks 1, 2 did not join");
    var _ = startWaiting(inFolder(0, 3), "ranks 1, 2 did not join");
    Throwable cause = assertFails(start(inFolder(1, 3) + " UCC_TIMEOUT=50ms"), "rank 2 did not");
    assertEquals(List.of(2), ((CollectiveTimeoutException) cause).absentRanks());
  }

  @Test
  void aRankThatDoesNotFitIsRefusedAndTheJobGoesOn() throws Exception {
    Future<String> first = startWaiting(inFolder(0, 3), "did not join");
    Future<String> second = startWaiting(inFolder(1, 3), "rank 2 did not join");
    assertFails(start(inFolder(1, 3)), "another process is rank 1");
    assertFails(start(inFolder(2, 4)), "the job has 3 ranks");
    assertEquals(join(inFolder(2, 3)), first.get());
    assertEquals(first.get(), second.get());
  }

  @Test
  void ranksMeetAtAPortWithTheSameSecretOnly() throws Exception {
    // Linux lets a listener share the port of a bound socket, which keeps others from picking it.
    try (Socket reserved = new Socket()) {
      reserved.setReuseAddress(true);
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String job = " UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=127.0.0.1:" + reserved.getLocalPort();
      Future<String> first = startWaiting("UCC_RANK=0 UCC_SECRET=a" + job, "rank 1 did not join");
      assertFails(start("UCC_RANK=0 UCC_SECRET=b" + job), "cannot listen on 127.0.0.1");
      assertFails(start("UCC_RANK=1 UCC_SECRET=b" + job), "another secret");
      Path file = Files.writeString(folder.resolve("secret"), "a\n");
      assertEquals(join("UCC_RANK=1 UCC_SECRET_FILE=" + file + job), first.get());
    }
  }

  @Test
  void rankZerosTimeoutEndsTheWaitOfAll() throws Exception {
    Future<String> second = startWaiting(inFolder(1, 3), "no invitation");
    assertFails(start(inFolder(0, 3) + " UCC_TIMEOUT=3s"), "rank 2 did not join");
    assertEquals(
        List.of(2),
        ((CollectiveTimeoutException) assertFails(second, "rank 2 did not join")).absentRanks());
  }

  @Test
  void aRankMayGiveUpAndComeAgain() throws Exception {
    Future<String> first = startWaiting(inFolder(0, 3), "did not join");
    assertFails(start(inFolder(1, 3) + " UCC_TIMEOUT=50ms"), "rank 2 did not join");
    Future<String> second = start(inFolder(1, 3));
    assertEquals(join(inFolder(2, 3)), first.get());
    assertEquals(first.get(), second.get());
  }

  @Test
  void anOpenContextLeavesItsPortToTheNext() throws Exception {
    try (Socket reserved = new Socket()) {
      reserved.setReuseAddress(true);
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String job =
          " UCC_SECRET=a UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=127.0.0.1:" + reserved.getLocalPort();
      Future<List<String>> other = threads.submit(() -> joinTwice("UCC_RANK=1" + job));
      List<String> ids = joinTwice("UCC_RANK=0" + job);
      assertEquals(ids, other.get());
      assertNotEquals(ids.getFirst(), ids.getLast());
    }
  }

  private List<String> joinTwice(String variables) throws InterruptedException {
    Admission outer = open(variables);
    String inner = join(variables);
    return List.of(leave(outer), inner);
  }
}
