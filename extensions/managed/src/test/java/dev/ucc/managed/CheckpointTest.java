package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.managed.protocol.DurableFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
  @TempDir Path folder;
  private final Warnings warnings = new Warnings();

  @AfterEach
  void stopListening() {
    warnings.close();
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static String name(int step) {
    return "step-%010d.checkpoint".formatted(step);
  }

  private long resumedStep() {
    try (Manager manager = new Counter().builder().checkpoints(folder, 10).build()) {
      return manager.currentStep();
    }
  }

  @Test
  void theLastFewAreKeptAndAnyNumberOfMembersResumes() throws IOException {
    Files.writeString(folder.resolve("notes.txt"), "mine");
    Files.writeString(folder.resolve("step-0000000010.abc.part"), "a dead writer's");
    assertEquals(
        List.of(165L, 165L, 165L), Ucc.builder().callLocal(3, _ -> Counter.run(folder, 10, 55)));
    assertEquals(List.of("notes.txt", name(30), name(40), name(50)), names(folder));
    assertEquals(List.of(170L, 170L), Ucc.builder().callLocal(2, _ -> Counter.run(folder, 10, 60)));
    warnings.assertSaid("goes on from the checkpoint of step 50");
    assertEquals(170, Counter.run(folder, 10, 60));
    assertEquals(171, Counter.run(folder, 10, 61));
  }

  @Test
  void withAFolderOnEachHostTheNewestAnywhereCounts() throws IOException {
    Ucc.runLocal(2, world -> Counter.run(folder.resolve("host " + world.rank()), 10, 20));
    assertEquals(List.of(name(10), name(20)), names(folder.resolve("host 0")));
    Files.delete(folder.resolve("host 0").resolve(name(20)));
    assertEquals(
        List.of(43L, 43L, 43L),
        Ucc.builder()
            .callLocal(3, world -> Counter.run(folder.resolve("host " + world.rank()), 10, 21)));
  }

  @Test
  void anyDamageIsPassedOverWithAWarning() throws IOException {
    Counter.run(folder, 10, 20);
    Path newest = folder.resolve(name(20));
    byte[] sound = Files.readAllBytes(newest);
    Random random = new Random(1);
    for (int i = 0; i < sound.length; i++) {
      byte[] flipped = sound.clone();
      flipped[i] ^= (byte) (1 << random.nextInt(8));
      for (byte[] damaged :
          List.of(flipped, Arrays.copyOf(sound, i), Arrays.copyOf(sound, sound.length + 1 + i))) {
        Files.write(newest, damaged);
        assertEquals(10, resumedStep());
        warnings.assertSaid("passing over the checkpoint " + newest);
      }
    }
    assertEquals(20, Counter.run(folder, 10, 20));
    assertEquals(20, resumedStep());
  }

  @Test
  void withNoSoundOneTheJobFails() throws IOException {
    Files.writeString(folder.resolve(name(10)), "torn");
    assertSays("no checkpoint in", assertThrows(UccException.class, this::resumedStep));
    assertSays(
        "state of step 10 is lost",
        assertThrows(UccException.class, () -> Ucc.runLocal(2, _ -> Counter.run(folder, 10, 20))));
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Counter.run(folder, 10, 20);
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(name(20))));
    bytes.putInt(8, 2).putInt(12, DurableFiles.checksum(bytes, 0, 12));
    byte[] newer = new byte[16];
    bytes.get(newer);
    Files.write(folder.resolve(name(20)), newer);
    assertSays("has format 2", assertThrows(UccException.class, this::resumedStep));
  }

  @Test
  void aSaveThatFailsLosesNoEarlierOneAndTrainingGoesOn() throws IOException {
    Counter.run(folder, 10, 30);
    Counter counter = new Counter();
    StateSaver failing =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };
    try (Manager manager =
        Manager.builder().state(failing, _ -> {}).checkpoints(folder, 10).build()) {
      counter.train(manager, 70);
    }
    warnings.assertSaid("cannot save the checkpoint of step 70");
    assertEquals(List.of(name(10), name(20), name(30)), names(folder));
  }

  @Test
  void anUpdateThatThrowsHalfWayIsNotSaved() {
    Counter counter = new Counter();
    try (Manager manager = counter.builder().checkpoints(folder, 10).build()) {
      counter.train(manager, 19);
      manager.startQuorum();
      assertTrue(manager.shouldCommit());
    }
    assertEquals(10, resumedStep());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aMemberThatHasDriftedIsHealedAndNeverSaved(int drifter) {
    List<Long> sums =
        Ucc.builder()
            .callLocal(
                3,
                world -> {
                  Counter counter = new Counter();
                  try (Manager manager = counter.builder().checkpoints(folder, 10).build()) {
                    counter.train(manager, 5);
                    counter.sum += world.rank() == drifter ? 1000 : 0;
                    counter.train(manager, 15);
                  }
                  return counter.sum;
                });
    assertEquals(List.of(44L, 44L, 44L), sums);
    warnings.assertSaid(
        "the state of rank " + drifter + " has drifted from the others' at step 10");
    assertEquals(11, resumedStep());
    assertEquals(32, Counter.run(folder, 10, 11));
  }

  @Test
  void lastStatesThatDifferFailTheJob() throws IOException {
    Consumer<Team> body =
        world -> {
          Counter counter = new Counter();
          try (Manager manager = counter.builder().checkpoints(folder, 10).build()) {
            counter.train(manager, 20);
            counter.sum += world.rank();
          }
        };
    assertSays(
        "none has a majority", assertThrows(UccException.class, () -> Ucc.runLocal(2, body)));
    assertEquals(List.of(name(10)), names(folder));
  }

  @Test
  void whenAllAreKilledTheJobGoesBackToTheLastOneAndSaysSo() {
    List<Long> sums =
        Ucc.builder()
            .callLocal(
                2,
                world -> {
                  Counter counter = new Counter();
                  Manager manager = counter.builder().checkpoints(folder, 10).build();
                  counter.train(manager, 17);
                  while (!Files.exists(folder.resolve(name(10)))) {
                    Thread.onSpinWait();
                  }
                  manager.kill();
                  world.barrier();
                  return Counter.run(folder, 10, 20);
                });
    assertEquals(List.of(40L, 40L), sums);
    warnings.assertSaid("state of step 17 any more; the job goes back to step 10");
  }

  @Test
  void aMemberThatHasWaitedReadsTheFolderAgainWhenTheStateIsLost() {
    List<Long> sums =
        Ucc.builder()
            .callLocal(
                2,
                world -> {
                  Counter counter = new Counter();
                  if (world.rank() == 1) {
                    world.barrier();
                  }
                  try (Manager manager =
                      counter.builder().expectedMembers(1).checkpoints(folder, 10).build()) {
                    if (world.rank() == 0) {
                      counter.train(manager, 1);
                      world.barrier();
                    }
                    world.barrier();
                    if (world.rank() == 0) {
                      counter.train(manager, 25);
                      manager.startQuorum();
                      assertEquals(1, manager.members());
                    }
                    world.barrier();
                    if (world.rank() == 1) {
                      counter.train(manager, 21);
                    }
                  }
                  return counter.sum;
                });
    assertEquals(List.of(25L, 21L), sums);
    warnings.assertSaid("goes back to step 20");
  }

  @Test
  void badArgumentsAreRefusedBeforeAnyStep() throws IOException {
    Manager.Builder builder = new Counter().builder();
    assertThrows(IllegalArgumentException.class, () -> builder.checkpoints(folder, 0));
    assertThrows(IllegalArgumentException.class, () -> builder.checkpoints(null, 1));
    builder.checkpoints(Files.createFile(folder.resolve("a file")), 1);
    assertSays("cannot make the folder", assertThrows(UccException.class, builder::build));
  }
}
