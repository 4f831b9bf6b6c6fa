package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executors;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs whose processes must fail, and say why, where they could end well or never. */
@Tag("long")
class EndingsTest extends Processes {
  static final class Roots {
    static void main(String[] how) throws MPIException {
      if (how[0].equals("mpi")) {
        MPI.Init(how);
        MPI.COMM_WORLD.bcast(new int[1], 1, MPI.INT, MPI.COMM_WORLD.getRank());
        MPI.Finalize();
        return;
      }
      Context context = Ucc.init();
      Team world = context.world();
      Team other = world.duplicate();
      world.barrier();
      world.broadcast(Buffer.of(new int[1]), how[0].equals("agree") ? 0 : world.rank());
      other.barrier();
      if (how[0].equals("close")) {
        context.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"close", "never close", "mpi"})
  void differentLastCallsFailTheJob(String how) throws Exception {
    run(uccrun(2, Roots.class.getName(), how)).assertFailed("the ranks made different calls");
  }

  @Test
  void equalCallsNeedNoClose() throws Exception {
    assertEquals(List.of(), run(uccrun(2, Roots.class.getName(), "agree")).cleanOut());
  }

  static final class Pool {
    static void main(String[] when) throws Exception {
      Executors.newFixedThreadPool(1).submit(() -> {}).get();
      if (when[0].equals("after")) {
        Ucc.init().close();
      }
      throw new IllegalStateException("boom");
    }
  }

  @Test
  void anExceptionInMainEndsARankThatHasOtherThreads() throws Exception {
    Outcome job = run(uccrun(2, Pool.class.getName(), "before"));
    job.assertFailed("Exception in thread \"main\" java.lang.IllegalStateException: boom");
    assertEquals(1, job.status());
    assertFalse(job.err().contains("RankMain"), job.err());

    List<String> command =
        uccrunCommand(2, JAVA, "-cp", LIBRARY + ":" + PROGRAMS, Pool.class.getName(), "after");

    run(command).assertFailed("boom");
  }

  static final class Parent {
    static void main(String[] role) throws Exception {
      try (Context context = Ucc.init()) {
        if (role[0].equals("child")) {
          IO.println("a team of " + context.world().size());
        } else if (context.world().rank() == 0) {
          String command =
              "\"$0\" -cp \"$1\" \"$2\" child; echo $?; UCC_RANK=0 UCC_WORLD_SIZE=1 \"$0\" -cp \"$1\" \"$2\" child";
          new ProcessBuilder(
                  "sh",
                  "-c",
                  command,
                  ProcessHandle.current().info().command().orElseThrow(),
                  System.getProperty("java.class.path"),
                  Parent.class.getName())
              .inheritIO()
              .start()
              .waitFor();
        }
        context.world().barrier();
      }
    }
  }

  @Test
  void aRanksChildIsRefusedAndToldHowToRunAlone() throws Exception {
    Outcome job = run(uccrun(2, Parent.class.getName(), "parent"));
    assertEquals(List.of("1", "a team of 1"), job.out());
    assertTrue(job.err().contains("it was started by that rank"), job.err());
    assertEquals(0, job.status());
  }

  /** Leaves one rank so many descriptors, for its first call or, with "init", for joining too. */
  static final class FewFiles {
    static void main(String[] words) throws IOException {
      Ucc.runLocal(
          2, team -> team.duplicate().barrier()); // Classes in folders need descriptors too.
      Deque<FileInputStream> taken = new ArrayDeque<>();
      boolean mine = System.getenv("UCC_RANK").equals(words[0]);
      if (mine && words[1].equals("init")) {
        leave(taken, Integer.parseInt(words[2]));
      }
      try (Context context = Ucc.init()) {
        if (mine && taken.isEmpty()) {
          leave(taken, Integer.parseInt(words[2]));
        }
        context.world().duplicate().barrier(); // No rank opens a link before both have come here.
      } finally {
        Reference.reachabilityFence(taken);
      }
    }

    private static void leave(Deque<FileInputStream> taken, int free) throws IOException {
      try {
        while (true) {
          taken.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException _) {
        for (int i = 0; i < free; i++) {
          taken.pop().close();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 call", "1 call", "1 init"})
  void eachShortageOfDescriptorsIsNamedWithTheLimit(String who) throws Exception {
    String[] words = who.split(" ", -1);
    for (int free = 0; ; free++) {
      List<String> command =
          uccrun(
              2,
              "-x",
              "UCC_TLS=tcp",
              "-x",
              "UCC_TIMEOUT=30s",
              FewFiles.class.getName(),
              words[0],
              words[1],
              "" + free);
      command.addAll(0, List.of("sh", "-c", "ulimit -n 300; exec \"$@\"", "sh"));
      Outcome job = run(command);
      if (job.status() == 0) {
        assertTrue(free > 0);
        return;
      }
      job.assertFailed("too many open files, and its limit is 300");
      assertFalse(job.err().contains("timed out"), job.err());
    }
  }
}
