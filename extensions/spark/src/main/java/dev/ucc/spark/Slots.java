package dev.ucc.spark;

import dev.ucc.ConfigException;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.resource.ResourceProfile;
import org.jspecify.annotations.Nullable;

/**
 * Checks on the driver that all of a stage's tasks can run at once. Spark's own check, by default,
 * fails only after ten minutes of retries.
 */
final class Slots {
  /** How long to wait for the next executor, when the configuration asks for enough of them. */
  private static final Duration PROMISED_WAIT = Duration.ofMinutes(2);

  /** The same, when it does not say how many there will be. */
  private static final Duration UNKNOWN_WAIT = Duration.ofSeconds(15);

  private static final Duration POLL = Duration.ofMillis(100);
  private static final Pattern LOCAL_CLUSTER =
      Pattern.compile("local-cluster\\[\\s*(\\d+)\\s*,\\s*(\\d+)\\s*,.*");

  private Slots() {}

  /** Returns once there is a slot for each partition, or throws. */
  static void await(RDD<?> input, @Nullable Duration chosenWait) {
    SparkContext spark = input.context();
    SparkConf conf = spark.getConf();
    if (!spark.isLocal() && conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
      throw new ConfigException(
          "mapPartitions: Spark runs no barrier stage under dynamic allocation; set"
              + " spark.dynamicAllocation.enabled=false");
    }
    int tasks = input.getNumPartitions();
    ResourceProfile own = input.getResourceProfile();
    ResourceProfile profile =
        own != null ? own : spark.resourceProfileManager().defaultResourceProfile();
    int slots = spark.maxNumConcurrentTasks(profile);
    if (slots >= tasks) {
      return;
    }
    OptionalInt limit =
        spark.isLocal() ? OptionalInt.of(slots) : own == null ? limit(conf) : OptionalInt.empty();
    if (limit.orElse(tasks) < tasks) {
      throw tooFew(tasks, "is configured for " + limit.getAsInt(), "");
    }
    Duration wait =
        chosenWait != null ? chosenWait : limit.isPresent() ? PROMISED_WAIT : UNKNOWN_WAIT;
    for (long grownNanos = System.nanoTime(); slots < tasks; ) {
      if (Duration.ofNanos(System.nanoTime() - grownNanos).compareTo(wait) >= 0) {
        throw tooFew(
            tasks,
            "has " + slots + ", and gained none in " + wait.toMillis() / 1000.0 + " s",
            ". If executors are still starting, raise " + StageSettings.SLOT_WAIT);
      }
      pause(spark);
      int before = slots;
      slots = spark.maxNumConcurrentTasks(profile);
      grownNanos = slots > before ? System.nanoTime() : grownNanos;
    }
  }

  /** Returns the most slots that the configuration can give, if it says. */
  static OptionalInt limit(SparkConf conf) {
    String master = conf.get("spark.master", "");
    Matcher cluster = LOCAL_CLUSTER.matcher(master);
    double taskCores = conf.getDouble("spark.task.cpus", 1);
    if (master.startsWith("spark://") && conf.contains("spark.cores.max")) {
      return OptionalInt.of((int) (conf.getInt("spark.cores.max", 0) / taskCores));
    } else if (cluster.matches()) {
      int workerSlots = (int) (Integer.parseInt(cluster.group(2)) / taskCores);
      return OptionalInt.of(Integer.parseInt(cluster.group(1)) * workerSlots);
    } else if (master.equals("yarn") || master.startsWith("k8s://")) {
      int executorSlots = (int) (conf.getInt("spark.executor.cores", 1) / taskCores);
      return OptionalInt.of(conf.getInt("spark.executor.instances", 2) * executorSlots);
    }
    return OptionalInt.empty();
  }

  private static void pause(SparkContext spark) {
    try {
      Thread.sleep(POLL);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("mapPartitions: interrupted while waiting for executors", e);
    }
    if (spark.isStopped()) {
      throw new UccException("mapPartitions: Spark stopped before enough executors had started");
    }
  }

  private static UccException tooFew(int tasks, String finding, String advice) {
    return new UccException(
        "mapPartitions: %d partitions need as many task slots at once, but the cluster %s;"
                .formatted(tasks, finding)
            + " repartition the input, or add executor cores"
            + advice);
  }
}
