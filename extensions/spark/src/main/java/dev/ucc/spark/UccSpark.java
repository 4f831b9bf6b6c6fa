package dev.ucc.spark;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;

/**
 * Runs a function on all partitions at once, as the ranks of one {@link dev.ucc.Team}.
 *
 * {@snippet :
 * JavaRDD<Long> totals =
 *     UccSpark.mapPartitions(lines, (team, rows) -> {
 *       long own = 0;
 *       for (; rows.hasNext(); rows.next()) own++;
 *       return List.of(team.allreduce(own, ReduceOp.SUM)).iterator();
 *     });
 * }
 *
 * <p>Each call is a transformation: it checks the settings and the cluster's slots on the driver,
 * and the function runs in a barrier stage when an action needs its results. The call throws {@link
 * dev.ucc.ConfigException} for a bad {@code spark.ucc.*} setting or dynamic allocation, and {@link
 * dev.ucc.UccException} if the cluster cannot run all partitions at once.
 */
public final class UccSpark {
  // The names differ because Scala does not infer a lambda's types for an overloaded method.

  private UccSpark() {}

  /** Returns the function's results, partition by partition. A partition's index is its rank. */
  public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> input, TeamFunction<T, R> function) {
    RDD<T> rdd = given(input, "the input").rdd();
    return stage(rdd, StageSettings.of(rdd.context()), function);
  }

  /** As {@link #mapPartitions}, for a dataset. */
  public static <T, R> Dataset<R> mapDatasetPartitions(
      Dataset<T> input, Encoder<R> encoder, TeamFunction<T, R> function) {
    given(encoder, "the encoder");
    SparkSession session = given(input, "the input").sparkSession();
    StageSettings settings = StageSettings.of(session);
    return session.createDataset(stage(input.rdd(), settings, function).rdd(), encoder);
  }

  /**
   * As {@link #mapPartitions}, for Scala, where {@code collect} needs the results' class: pass
   * {@code classTag[R]}.
   */
  public static <T, R> RDD<R> mapRddPartitions(
      RDD<T> input, ClassTag<R> tag, TeamFunction<T, R> function) {
    given(tag, "the class tag");
    return mapPartitions(given(input, "the input").toJavaRDD(), function)
        .rdd()
        .mapPartitions(new Unchanged<>(), false, tag);
  }

  private static <T, R> JavaRDD<R> stage(
      RDD<T> input, StageSettings settings, TeamFunction<T, R> function) {
    given(function, "the function");
    settings.check();
    Slots.await(input, settings.slotWait());
    Map<String, String> library = settings.library();
    // The barrier passes on to the next step, whose Java form lets checked exceptions through.
    return withoutRegrouping(input)
        .barrier()
        .mapPartitions(new Unchanged<T>(), false, input.toJavaRDD().classTag())
        .toJavaRDD()
        .mapPartitions(
            rows -> given(function.call(TaskRank.join(library), rows), "the function's result"));
  }

  /**
   * Spark refuses a barrier stage in which the number of partitions changes, as it does in {@code
   * coalesce} and {@code union}. A shuffle that moves each partition whole ends that stage first.
   */
  private static <T> RDD<T> withoutRegrouping(RDD<T> input) {
    int partitions = input.getNumPartitions();
    if (CollectionConverters.asJava(input.getNarrowAncestors()).stream()
        .allMatch(ancestor -> ancestor.getNumPartitions() == partitions)) {
      return input;
    }
    return input
        .toJavaRDD()
        .mapToPair(row -> new Tuple2<>(TaskContext.getPartitionId(), row))
        .partitionBy(new HashPartitioner(partitions))
        .values()
        .rdd()
        .retag(input.toJavaRDD().classTag());
  }

  private static <T> T given(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalArgumentException("mapPartitions: " + what + " is null");
    }
    return value;
  }

  /** Passes a partition on as it is. */
  static final class Unchanged<T> extends AbstractFunction1<Iterator<T>, Iterator<T>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public Iterator<T> apply(Iterator<T> rows) {
      return rows;
    }
  }
}
