package dev.ucc.djl;

import static dev.ucc.djl.Networks.config;
import static dev.ucc.djl.Networks.data;
import static dev.ucc.djl.Networks.fit;
import static dev.ucc.djl.Networks.initialize;
import static dev.ucc.djl.Networks.model;
import static dev.ucc.djl.Networks.parameters;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.djl.Model;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Parameter;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.dataset.Dataset;
import dev.ucc.Ucc;
import dev.ucc.managed.Manager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class DataParallelTrainerTest {
  private static final float ROUNDING = 1e-4f;

  @TempDir Path folder;

  /** Returns the parameters that DJL's own trainer gives, on the data in order. */
  private static float[] alone(int epochs, TrainingConfig config) throws Exception {
    try (Model model = model(false)) {
      try (Trainer trainer = model.newTrainer(config)) {
        initialize(trainer);
        fit(trainer, epochs, data(model, 10, false), () -> {});
        return parameters(model);
      }
    }
  }

  /** The last batch has one sample, so the other ranks have none. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void ranksTrainTheModelOfOneProcessAndShareItsMetrics(int ranks) throws Exception {
    float[] expected = alone(3, config(0));
    List<List<Float>> curves = new ArrayList<>();
    for (int size : new int[] {1, ranks}) {
      curves.addAll(
          Ucc.builder()
              .callLocal(
                  size,
                  world -> {
                    try (Model model = model(false);
                        var trainer = new DataParallelTrainer(model, config(world.rank()), world)) {
                      initialize(trainer);
                      List<Float> curve =
                          fit(trainer, 3, trainer.shard(data(model, 10, false)), () -> {});
                      assertArrayEquals(expected, parameters(model), ROUNDING);
                      assertEquals(world.rank() == 0, trainer.isLeader());
                      return curve;
                    }
                  }));
    }
    for (List<Float> curve : curves) {
      for (int i = 0; i < curve.size(); i++) {
        assertEquals(curves.getFirst().get(i), curve.get(i), ROUNDING);
      }
    }
    assertTrue(curves.getFirst().get(4) < curves.getFirst().get(0), curves.toString());
  }

  @Test
  void runningStatisticsAreThoseOfTheWholeBatch() {
    List<float[]> models = new ArrayList<>();
    for (int ranks = 1; ranks <= 2; ranks++) {
      models.addAll(
          Ucc.builder()
              .callLocal(
                  ranks,
                  world -> {
                    try (Model model = model(true);
                        var trainer = new DataParallelTrainer(model, config(0), world)) {
                      initialize(trainer);
                      fit(trainer, 2, trainer.shard(data(model, 13, true)), () -> {});
                      return parameters(model);
                    }
                  }));
    }
    assertArrayEquals(models.get(1), models.get(2));
    int runningMean = 2 * Networks.INPUTS;
    assertNotEquals(0, models.get(0)[runningMean]);
    assertEquals(models.get(0)[runningMean], models.get(1)[runningMean], ROUNDING);
  }

  private static TrainingConfig transposed(long seed) {
    Random random = new Random(seed);
    return config(0)
        .optInitializer(
            (manager, shape, _) ->
                manager
                    .create(
                        Networks.floats(random, (int) shape.size()),
                        new Shape(shape.get(1), shape.get(0)))
                    .mul(1)
                    .transpose(),
            Parameter.Type.WEIGHT);
  }

  @Test
  void aTensorThatIsNotContiguousIsCopiedAndThatIsSaidOnce() throws Exception {
    float[] expected = alone(2, transposed(0));
    AtomicInteger said = new AtomicInteger();
    java.util.logging.Logger log = java.util.logging.Logger.getLogger("dev.ucc");
    log.setFilter(
        record -> !record.getMessage().contains("are copied") || said.incrementAndGet() < 0);
    try {
      Ucc.runLocal(
          2,
          world -> {
            try (Model model = model(false)) {

              try (var trainer = new DataParallelTrainer(model, transposed(world.rank()), world)) {
                initialize(trainer);
                fit(trainer, 2, trainer.shard(data(model, 10, false)), () -> {});
                assertArrayEquals(expected, parameters(model), ROUNDING);
              }
            }
          });
    } finally {
      log.setFilter(null);
    }
    assertEquals(2, said.get());
  }

  @Test
  void ranksWithDataOfTheirOwnMayRunOutAtDifferentTimes() {
    List<Long> digests =
        Ucc.builder()
            .callLocal(
                2,
                world -> {
                  try (Model model = model(false);
                      var trainer = new DataParallelTrainer(model, config(world.rank()), world)) {
                    initialize(trainer);
                    trainer.sendBfloat16();
                    List<Float> curve =
                        fit(
                            trainer,
                            3,
                            Networks.meetingEarly(
                                data(model, 7 + 20 * world.rank(), true), trainer),
                            () -> {});
                    assertTrue(curve.get(4) < curve.get(0), curve.toString());
                    return trainer.digest();
                  }
                });
    assertEquals(digests.get(0), digests.get(1));
  }

  private void trainManaged(Manager.Builder manager, int epochs, int diesInStep, float[] expected)
      throws Exception {
    AtomicInteger steps = new AtomicInteger();
    try (Model model = model(false);
        var trainer = new DataParallelTrainer(model, config(0), manager)) {
      initialize(trainer);
      Runnable death =
          () -> {
            if (steps.incrementAndGet() == diesInStep) {
              throw new ArithmeticException();
            }
          };
      fit(trainer, epochs, trainer.shard(data(model, 10, false)), death);
      assertArrayEquals(expected, parameters(model), ROUNDING);
    }
  }

  @Test
  void aRankThatDiesIsHealedWithAdamsState() throws Exception {
    float[] expected = alone(3, config(0));
    Ucc.runLocal(
        3,
        world -> {
          Manager.Builder manager = Manager.builder().minReplicas(3).maxConsecutiveFailures(1000);
          if (world.rank() == 1) {
            assertThrows(ArithmeticException.class, () -> trainManaged(manager, 3, 10, expected));
          }
          trainManaged(manager, 3, -1, expected);
        });
  }

  @Test
  void aJobThatDiesWholeResumesFromItsCheckpoint() throws Exception {
    float[] expected = alone(3, config(0));
    Manager.Builder manager = Manager.builder().checkpoints(folder, 5);
    assertThrows(ArithmeticException.class, () -> trainManaged(manager, 3, 13, expected));
    // From step 10, only 11 are left.
    Ucc.runLocal(2, _ -> trainManaged(Manager.builder().checkpoints(folder, 5), 3, 12, expected));
  }

  @Test
  void misuseIsRefusedByName() {
    Ucc.runLocal(
        1,
        world -> {
          try (Model model = model(false);
              var trainer = new DataParallelTrainer(model, config(0), world)) {
            Dataset share = trainer.shard(data(model, 10, true));
            assertMessage("call initialize first", () -> fit(trainer, 1, share, () -> {}));
            initialize(trainer);
            assertMessage(
                "the dataset that shard returned",
                () -> fit(trainer, 1, data(model, 10, true), () -> {}));
            model.getBlock().getParameters().valueAt(0).freeze(true);
            fit(trainer, 1, share, () -> {});
            model.getBlock().getParameters().valueAt(0).freeze(false);
            assertMessage(
                "01Linear_weight was frozen or unfrozen", () -> fit(trainer, 1, share, () -> {}));
          }
        });
  }

  private static void assertMessage(
      String words, org.junit.jupiter.api.function.Executable action) {
    String message = assertThrows(IllegalStateException.class, action).getMessage();
    assertTrue(message.contains(words), message);
  }

  /** The sample is the last checkpoint of the job above that dies. */
  @Test
  void aCheckpointOfTheFirstFormatLoadsWithAdamsState() throws Exception {
    String name = "step-0000000010.checkpoint";
    Files.copy(
        Path.of("../../packaging/compatibility/released/0.2.0/djl", name), folder.resolve(name));
    trainManaged(Manager.builder().checkpoints(folder, 5), 3, 12, alone(3, config(0)));
  }
}
