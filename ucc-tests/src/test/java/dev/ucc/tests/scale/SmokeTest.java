package dev.ucc.tests.scale;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.CollectiveKind;
import dev.ucc.Ucc;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The least of what {@code scripts/scale smoke} runs that still takes every large team's algorithm.
 */
class SmokeTest {
  private static final int RANKS = 49;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void everyCollectiveIsRightOnALargeTeam(String transport, @TempDir Path folder) {
    Ucc.Builder job = Ucc.builder().set("UCC_TIMEOUT", "2m");
    if (transport.equals("shm")) {
      job.set("UCC_TL_SHM_DIR", folder.toString()); // A container's /dev/shm may be too small.
    }
    assertEquals(
        Smoke.report(RANKS, CollectiveKind.all().size(), transport),
        Smoke.asThreads(job, RANKS, 12, transport));
  }
}
