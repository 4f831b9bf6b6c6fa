package example;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.spark.UccSpark;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Logistic regression by gradient descent, with all iterations in one Spark stage. Run it with
 * {@code examples/spark/submit examples/spark/LogisticRegression.java [PARTITIONS]}.
 */
public final class LogisticRegression {
  public static final int ITERATIONS = 200;
  public static final double STEP = 2;

  /** The weights that the labels are drawn from, which training should come close to. */
  private static final double[] TRUTH = {1.5, -2, 0.5, 0, 1};

  /** An observation, with the label 0 or 1. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Point(double[] features, int label) implements Serializable {}

  private LogisticRegression() {}

  public static void main(String[] args) {
    int partitions = args.length > 0 ? Integer.parseInt(args[0]) : 4;
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("LogisticRegression"))) {
      JavaRDD<Point> points =
          spark
              .parallelize(IntStream.range(0, 20_000).boxed().toList(), partitions)
              .map(LogisticRegression::point);
      // Spark retries a barrier stage only if a shuffle follows it.
      double[] weights =
          UccSpark.mapPartitions(points, LogisticRegression::train).repartition(1).first();
      IO.println("weights " + format(weights));
      IO.println("truth   " + format(TRUTH));
    }
  }

  /** Runs on each partition. All ranks end with the same weights, and rank 0 returns them. */
  public static Iterator<double[]> train(Team team, Iterator<Point> rows) {
    List<Point> points = new ArrayList<>();
    rows.forEachRemaining(points::add);
    long count = team.allreduce(points.size(), ReduceOp.SUM);
    double[] weights = new double[TRUTH.length];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      double[] gradient = new double[weights.length];
      for (Point point : points) {
        double error = probability(weights, point.features()) - point.label();
        for (int i = 0; i < gradient.length; i++) {
          gradient[i] += error * point.features()[i];
        }
      }
      team.allreduce(Buffer.of(gradient), ReduceOp.SUM);
      for (int i = 0; i < weights.length; i++) {
        weights[i] -= STEP * gradient[i] / (double) count;
      }
    }
    return (team.rank() == 0 ? List.of(weights) : List.<double[]>of()).iterator();
  }

  /** Makes up a point from its number alone, so that any partitioning holds the same data. */
  public static Point point(int number) {
    var random = new SplittableRandom(number);
    double[] features = new double[TRUTH.length];
    Arrays.setAll(features, _ -> random.nextGaussian());
    return new Point(features, random.nextDouble() < probability(TRUTH, features) ? 1 : 0);
  }

  private static double probability(double[] weights, double[] features) {
    double sum = 0;
    for (int i = 0; i < weights.length; i++) {
      sum += weights[i] * features[i];
    }
    return 1 / (1 + Math.exp(-sum));
  }

  private static List<String> format(double[] values) {
    return Arrays.stream(values).mapToObj(v -> String.format(Locale.ROOT, "%6.3f", v)).toList();
  }
}
