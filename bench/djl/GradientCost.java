package bench;

import ai.djl.Model;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.GradientCollector;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.djl.DataParallelTrainer;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times a training step alone and data-parallel, in turns, as {@code peers/ddp_step.py} does. Its
 * arguments are the steps in a turn, and the widths of the hidden layers.
 */
public final class GradientCost {
  private static final int INPUTS = 784;
  private static final int BATCH = 32;
  private static final int WARM_TURNS = 10;
  private static final int TURNS = 41;

  private GradientCost() {}

  public static void main(String[] args) {
    int steps = Integer.parseInt(args[0]);
    try (Context context = Ucc.init();
        Model single = model(args);
        Model shared = model(args);
        Trainer alone = single.newTrainer(config());
        Trainer together = new DataParallelTrainer(shared, config(), context.world())) {
      alone.initialize(new Shape(1, INPUTS));
      together.initialize(new Shape(1, INPUTS));
      double[] base = new double[TURNS];
      double[] extra = new double[TURNS];
      for (int turn = -WARM_TURNS; turn < TURNS; turn++) {
        int slot = Math.max(0, turn);
        base[slot] = millisAStep(context.world(), alone, steps);
        extra[slot] = millisAStep(context.world(), together, steps) - base[slot];
      }
      Arrays.sort(base);
      Arrays.sort(extra);
      if (context.world().rank() == 0) {
        System.out.printf(Locale.ROOT, "%.3f %.3f%n", base[TURNS / 2], extra[TURNS / 2]);
      }
    }
  }

  private static Model model(String[] args) {
    SequentialBlock block = new SequentialBlock();
    for (int i = 1; i < args.length; i++) {
      block.add(Linear.builder().setUnits(Long.parseLong(args[i])).build());
      block.add(Activation.reluBlock());
    }
    Model model = Model.newInstance("mlp");
    model.setBlock(block.add(Linear.builder().setUnits(10).build()));
    return model;
  }

  private static TrainingConfig config() {
    return new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
        .optOptimizer(Optimizer.sgd().setLearningRateTracker(Tracker.fixed(1e-6f)).build());
  }

  private static double millisAStep(Team team, Trainer trainer, int steps) {
    try (NDManager turn = trainer.getManager().newSubManager()) {
      NDArray inputs = turn.randomNormal(new Shape(BATCH, INPUTS));
      NDArray labels = turn.arange(BATCH).mod(10);
      team.barrier();
      long start = System.nanoTime();
      for (int step = 0; step < steps; step++) {
        try (NDScope _ = new NDScope();
            GradientCollector collector = trainer.newGradientCollector()) {
          collector.backward(
              trainer.getLoss().evaluate(new NDList(labels), trainer.forward(new NDList(inputs))));
        }
        trainer.step();
      }
      return team.allreduce(System.nanoTime() - start, ReduceOp.MAX) / 1e6 / steps;
    }
  }
}
