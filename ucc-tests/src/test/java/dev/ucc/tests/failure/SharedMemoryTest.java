package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.until;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Namespace;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.Ranks;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Shared memory that is small, not shared after all, closed to tracing, or littered. */
@Tag("long")
class SharedMemoryTest {
  @TempDir Path folder;
  @AutoClose private final Warnings warnings = new Warnings();
  private final SoakRank here = new SoakRank();

  @TestFactory
  Stream<DynamicTest> sharedMemory() {
    return new Cases()
        .add("64 MB are enough", SharedMemoryTest::dockersDefaultIsEnough)
        .add("4 MB give smaller segments", SharedMemoryTest::smallerSegments)
        .add("512 KB give tcp and one warning", SharedMemoryTest::tooLittleRoom)
        .add("a separate /dev/shm", this::separateFolder)
        .add("a separate pid namespace", this::separatePids)
        .add("a refused process_vm_readv", this::refusedReading)
        .add("a killed job's files are swept, a live job's not", this::sweeping)
        .add("a killed job had the same pid", this::sweepingUnderTheSamePid)
        .tests();
  }

  private static SoakProcess withTmpfs(String size) throws Exception {
    String mount = "mount -t tmpfs -o size=" + size + " tmpfs /dev/shm";
    Namespace.assumeAllowed("-m", mount);
    return new SoakProcess("unshare", "-m", "sh", "-ec", mount + "; exec \"$@\"", "sh");
  }

  private static SoakProcess withOwnPids() throws Exception {
    Namespace.assumeAllowed("-pf --mount-proc", "true");
    return new SoakProcess("unshare", "-pf", "--mount-proc");
  }

  /** Runs the checked workload for a while, and returns rank 0's calls by algorithm. */
  private static String work(SoakRankJob job) throws InterruptedException {
    var running = job.ask(job.all(), "work", "3");
    until(() -> running.getFirst().isDone() || Long.parseLong(job.run(0, "count")) > 60);
    job.run(0, "stop");
    succeed(running);
    return job.run(0, "calls");
  }

  private static SoakRankJob onOneHost(List<? extends Ranks> places) {
    return new SoakRankJob(places).join(Layout.SHM, "UCC_TLS=shm,tcp", "UCC_TL_SHM_READ_PEERS=yes");
  }

  private static long countWarnings(SoakProcess process) {
    return process.output().stream().filter(line -> line.contains("--shm-size")).count();
  }

  private static void dockersDefaultIsEnough() throws Exception {
    try (SoakProcess process = withTmpfs("64m");
        SoakRankJob job = onOneHost(Collections.nCopies(4, process))) {
      assertFalse(work(job).contains("tcp"));
      assertEquals(List.of(), process.output());
      job.run("allocate", "" + (6 << 20));
      assertEquals(
          1, process.output().stream().filter(line -> line.contains("plain memory")).count());
    }
  }

  private static void smallerSegments() throws Exception {
    try (SoakProcess process = withTmpfs("4m");
        SoakRankJob job = onOneHost(Collections.nCopies(4, process))) {
      job.run("sum", "1000000", "2");
      assertSays(job.run(0, "calls"), "allreduce/shm");
      assertEquals(List.of(), process.output());
    }
  }

  private static void tooLittleRoom() throws Exception {
    try (SoakProcess process = withTmpfs("512k")) {
      List<SoakProcess> places = Collections.nCopies(4, process);
      try (SoakRankJob job = onOneHost(places)) {
        assertFalse(work(job).contains("shm"));
        job.run("allocate", "1000000");
      }
      assertEquals(1, countWarnings(process), process.output()::toString);
      try (SoakRankJob job = new SoakRankJob(places).join(Layout.HIERARCHY)) {
        work(job);
      }
      assertEquals(2, countWarnings(process), process.output()::toString);
    }
  }

  private void separateFolder() throws Exception {
    try (SoakProcess process = withTmpfs("64m");
        SoakRankJob job = onOneHost(List.of(here, process, here))) {
      assertFalse(work(job).contains("shm"));
      assertEquals(1, warnings.containing("do not share that folder").size());
    }
  }

  private void separatePids() throws Exception {
    try (SoakProcess process = withOwnPids();
        SoakRankJob job = onOneHost(List.of(here, process))) {
      assertFalse(work(job).contains("tcp"));
    }
  }

  /** A process may not trace one that has a capability which it lacks. */
  private void refusedReading() throws Exception {
    Namespace.assumeAllowed("-m", "setpriv --bounding-set=-sys_ptrace true");
    try (SoakProcess process = new SoakProcess("setpriv", "--bounding-set=-sys_ptrace");
        SoakRankJob job = onOneHost(List.of(here, process))) {
      Outcome trace = job.ask(1, "trace", "" + ProcessHandle.current().pid()).get();
      assumeTrue(trace.type().equals("AccessDeniedException"), trace::toString);
      assertFalse(work(job).contains("tcp"));
    }
  }

  private void sweeping() throws Exception {
    Path files = Files.createTempDirectory(folder, "");
    try (SoakProcess process = new SoakProcess();
        SoakRankJob _ = leftInInit(process, files);
        SoakRankJob sameJvm = leftInInit(here, files)) {
      Set<String> live = Set.of(files.toFile().list());
      assertEquals(4, live.size(), live::toString);
      runAJob(here, files);
      runAJob(process, files);
      assertEquals(live, Set.of(files.toFile().list()));
      process.kill();
      assertEquals(live, Set.of(files.toFile().list()));
      runAJob(here, files);
      String survivor = "ucc-" + sameJvm.store().jobId();
      assertEquals(
          live.stream().filter(name -> name.startsWith(survivor)).sorted().toList(),
          Arrays.stream(files.toFile().list()).sorted().toList());
      sameJvm.run(1, "post");
      sameJvm.run("sum", "1", "1");
    }
  }

  private void sweepingUnderTheSamePid() throws Exception {
    Path files = Files.createTempDirectory(folder, "");
    try (SoakProcess first = withOwnPids();
        SoakRankJob _ = leftInInit(first, files)) {
      first.kill();
    }
    assertEquals(2, files.toFile().list().length);
    try (SoakProcess second = withOwnPids()) {
      runAJob(second, files);
    }
    assertEquals(List.of(), List.of(files.toFile().list()));
  }

  /** Returns a job whose rank 0 has made the team's file and a lock, and waits for rank 1. */
  private static SoakRankJob leftInInit(Ranks place, Path files) {
    SoakRankJob job =
        new SoakRankJob(List.of(place, place)).join(Layout.SHM, "UCC_TL_SHM_DIR=" + files);
    job.run(0, "post");
    return job;
  }

  private static void runAJob(Ranks place, Path files) {
    try (SoakRankJob job = new SoakRankJob(List.of(place, place))) {
      job.join(Layout.SHM, "UCC_TL_SHM_DIR=" + files).run("barrier");
    }
  }
}
