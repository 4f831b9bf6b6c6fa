package dev.ucc.tests.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What other users of the host can see of a running job. */
class ExposureTest extends Processes {
  /** 127.0.0.1, the same mapped into IPv6, and ::1, as a little-endian kernel prints them. */
  private static final Set<String> LOOPBACK =
      Set.of("0100007F", "0000000000000000FFFF00000100007F", "00000000000000000000000001000000");

  /**
   * Each rank prints its process id. Rank 0 pauses for input before and after it uses a transport.
   */
  public static final class Pausing {
    public static void main(String[] args) {
      try (Context context = Ucc.init()) {
        Team world = context.world();
        System.out.println(world.rank() + " " + ProcessHandle.current().pid());
        var _ = IO.readln();
        world.barrier();
        Buffer shared = world.allocate(DataType.INT32, 1024);
        world.sendReceive(
            shared, 1 - world.rank(), 0, Buffer.of(new int[1024]), 1 - world.rank(), 0);
        world.barrier();
        System.out.println("working");
        var _ = IO.readln();
        world.barrier();
      }
    }
  }

  private static List<String> rankPids(Process job) throws IOException {
    List<String> lines =
        List.of(job.inputReader(UTF_8).readLine(), job.inputReader(UTF_8).readLine());
    return lines.stream().sorted().map(line -> line.substring(2)).toList();
  }

  private static void proceed(Process job) throws IOException {
    job.getOutputStream().write('\n');
    job.getOutputStream().flush();
  }

  private static void awaitWork(Process job) throws IOException {
    assertEquals("working", job.inputReader(UTF_8).readLine());
    assertEquals("working", job.inputReader(UTF_8).readLine());
  }

  @Test
  void sharedMemoryFilesArePrivateAndUnlinkedOnceMapped() throws Exception {
    File shm = Files.createDirectory(folder.resolve("shm")).toFile();
    List<String> command = new ArrayList<>(List.of("sh", "-c", "umask 0; exec \"$@\"", "sh"));
    command.addAll(uccrun(2, "-x", "UCC_TL_SHM_DIR=" + shm, Pausing.class.getName()));
    Process job = start(command);
    List<String> pids = rankPids(job);

    // A frozen peer cannot map rank 0's file, which therefore keeps its name.
    run(List.of("sh", "-c", "kill -STOP " + pids.get(1))).cleanOut();
    proceed(job);
    while (!maps(pids.get(0)).contains(shm.toString())) {
      Thread.sleep(10);
    }
    List<File> files = List.of(shm.listFiles());
    assertFalse(files.isEmpty());
    for (File file : files) {
      assertEquals(
          "rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())));
    }
    run(List.of("sh", "-c", "kill -CONT " + pids.get(1))).cleanOut();

    awaitWork(job);
    assertEquals(List.of(), List.of(shm.list()));
    for (String pid : pids) {
      assertTrue(maps(pid).contains(shm.toString()));
    }
    finish(job).cleanOut();
  }

  private static String maps(String pid) throws IOException {
    return Files.readString(Path.of("/proc", pid, "maps"));
  }

  @Test
  void aJobOnOneHostListensOnLoopbackOnly() throws Exception {
    Process job = start(uccrun(2, "-x", "UCC_TLS=tcp", Pausing.class.getName()));
    List<String> pids = rankPids(job);
    proceed(job);
    awaitWork(job);
    List<String> store = listeningAddresses(Long.toString(job.pid()));
    List<String> ranks = new ArrayList<>();
    for (String pid : pids) {
      ranks.addAll(listeningAddresses(pid));
    }
    assertTrue(!store.isEmpty() && LOOPBACK.containsAll(store), "the launcher: " + store);
    assertTrue(!ranks.isEmpty() && LOOPBACK.containsAll(ranks), "the ranks: " + ranks);
    finish(job).cleanOut();
  }

  private static List<String> listeningAddresses(String pid) throws IOException {
    Set<String> open = new HashSet<>();
    for (File descriptor : new File("/proc/" + pid + "/fd").listFiles()) {
      try {
        open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException _) {
        // It has been closed since the listing.
      }
    }
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split(" +", -1);
        if (fields[3].equals("0A") && open.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1].substring(0, fields[1].indexOf(':')));
        }
      }
    }
    return addresses;
  }
}
