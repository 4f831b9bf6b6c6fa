package bench;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.spark.UccSpark;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Times one training iteration on a million doubles in two ways. In both, each partition derives a
 * gradient from the weights, the gradients are summed, and the weights take a step.
 */
public final class SparkIteration {
  private static final int DOUBLES = 1_000_000;
  private static final int WARM_UP = 10;
  private static final int ITERATIONS = 20;
  private static final int STARTS = 5;
  

  /** The final weights, and the milliseconds of each iteration. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Run(double[] weights, double[] millis) implements Serializable {
    double median() {
      return middle(Arrays.stream(millis).skip(WARM_UP));
    }
  }

  private SparkIteration() {}

  public static void main(String[] args) {
    SparkConf conf = new SparkConf().setAppName("SparkIteration");
    int ranks = conf.getInt("spark.default.parallelism", 2);
    try (var spark = new JavaSparkContext(conf)) {
      JavaRDD<Integer> shards =
          spark.parallelize(IntStream.range(0, ranks).boxed().toList(), ranks);
      JavaRDD<Integer> empty = UccSpark.mapPartitions(shards, SparkIteration::meet);
      Run tree = byTreeAggregate(spark, shards);
      double firstStart = millis(empty::count);
      double start = middle(DoubleStream.generate(() -> millis(empty::count)).limit(STARTS));
      double plain = middle(DoubleStream.generate(() -> millis(shards::count)).limit(STARTS));
      Run ucc = UccSpark.mapPartitions(shards, SparkIteration::byAllreduce).collect().getFirst();
      for (int i = 0; i < DOUBLES; i++) {
        if (!(Math.abs(tree.weights()[i] - ucc.weights()[i]) <= 1e-9)) {
          throw new IllegalStateException("the two ways differ at weight " + i);
        }
      }
      IO.println(ranks + " partitions on " + spark.master() + ", " + DOUBLES + " doubles");
      print("treeAggregate plus broadcast, an iteration", tree.median(), "ms");
      print("allreduce in one stage, an iteration", ucc.median(), "ms");
      print("speed-up", tree.median() / ucc.median(), "x");
      print("start-up, an executor's first stage", firstStart, "ms");
      print("start-up, a later stage", start, "ms");
      print("an empty stage without a team", plain, "ms");
    }
  }

  private static Run byTreeAggregate(JavaSparkContext spark, JavaRDD<Integer> shards) {
    double[] weights = new double[DOUBLES];
    double[] millis = new double[WARM_UP + ITERATIONS];
    int ranks = shards.getNumPartitions();
    Arrays.setAll(
        millis,
        _ ->
            millis(
                () -> {
                  Broadcast<double[]> shared = spark.broadcast(weights);
                  // An empty zero spares Spark from sending a million zeros with each task.
                  double[] sum =
                      shards.treeAggregate(
                          new double[0],
                          (own, shard) ->
                              add(own, gradient(shared.value(), shard, new double[DOUBLES])),
                          SparkIteration::add);
                  shared.destroy();
                  step(weights, sum, ranks);
                }));
    return new Run(weights, millis);
  }

  private static Iterator<Run> byAllreduce(Team team, Iterator<Integer> rows) {
    int shard = rows.next();
    double[] weights = new double[DOUBLES];
    double[] sum = new double[DOUBLES];
    double[] millis = new double[WARM_UP + ITERATIONS];
    Arrays.setAll(
        millis,
        _ ->
            millis(
                () -> {
                  team.allreduce(Buffer.of(gradient(weights, shard, sum)), ReduceOp.SUM);
                  step(weights, sum, team.size());
                }));
    team.allreduce(Buffer.of(millis), ReduceOp.MAX);
    return (team.rank() == 0 ? List.of(new Run(weights, millis)) : List.<Run>of()).iterator();
  }

  /** A first collective is part of starting, because it sets the transport up. */
  private static Iterator<Integer> meet(Team team, Iterator<Integer> rows) {
    team.allreduce(1L, ReduceOp.SUM);
    return Collections.emptyIterator();
  }

  private static double[] gradient(double[] weights, int shard, double[] into) {
    for (int i = 0; i < DOUBLES; i++) {
      into[i] = weights[i] - Math.sqrt(i + shard);
    }
    return into;
  }

  private static double[] add(double[] sum, double[] more) {
    if (sum.length == 0) {
      return more;
    }
    for (int i = 0; i < more.length; i++) {
      sum[i] += more[i];
    }
    return sum;
  }

  private static void step(double[] weights, double[] sum, int ranks) {
    double rate = 0.1 / ranks;
    for (int i = 0; i < DOUBLES; i++) {
      weights[i] -= rate * sum[i];
    }
  }

  private static double millis(Runnable work) {
    long startNanos = System.nanoTime();
    work.run();
    return (System.nanoTime() - startNanos) / 1e6;
  }

  private static double middle(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  private static void print(String what, double value, String unit) {
    IO.println(String.format(Locale.ROOT, "%-44s %8.1f %s", what, value, unit));
  }
}
