package dev.ucc.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Two executor processes with two slots each, shared by all tests. As in production, Spark's jars
 * are on the executors' class path, and ours come by {@code spark.jars} into a child loader.
 */
final class Cluster implements AutoCloseable {
  static final int SLOTS = 4;
  static final Duration DEADLINE = Duration.ofMinutes(2);

  final Path home = Path.of(System.getenv("SPARK_HOME"));
  final Path shm = home.resolve("shm");
  final SparkSession session;
  final JavaSparkContext spark;

  /** Gives a test the cluster, which starts at its first use and stops after the last test. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Cluster.class;
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Cluster.class, _ -> new Cluster(), Cluster.class);
    }
  }

  private Cluster() {
    session =
        SparkSession.builder()
            .master("local-cluster[2,2,1024]")
            .appName("ucc-spark tests")
            .config("spark.jars", String.join(",", install()))
            .config("spark.ui.enabled", false)
            .config("spark.local.dir", home.resolve("local").toString())
            .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
            .config("spark.eventLog.enabled", true)
            .config("spark.eventLog.compress", false)
            .config("spark.eventLog.dir", home.resolve("logs").toUri().toString())
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.scheduler.barrier.maxConcurrentTasksCheck.interval", "1s")
            .config("spark.ucc.tl.tcp.iface", "127.0.0.1/32")
            .config("spark.ucc.tl.shm.dir", shm.toString())
            .getOrCreate();
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** Makes a Spark home of the class path's other jars, and returns the project's own. */
  private List<String> install() {
    try {
      delete(home);
      for (String folder : List.of("jars", "own", "conf", "logs", "shm")) {
        Files.createDirectories(home.resolve(folder));
      }
      Files.copy(
          Path.of("src/test/resources/log4j2-test.properties"),
          home.resolve("conf/log4j2.properties"));
      List<String> own = new ArrayList<>();
      String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
      for (int i = 0; i < entries.length; i++) {
        Path entry = Path.of(entries[i]);
        if (Files.isDirectory(entry) && !entries[i].isEmpty()) {
          own.add(pack(entry, home.resolve("own/" + i + ".jar")));
        } else if (String.valueOf(entry.getFileName()).matches("(ucc|tl)-.*")) {
          own.add(entry.toUri().toString());
        } else if (Files.isRegularFile(entry)) {
          Files.createSymbolicLink(home.resolve("jars/" + i + "-" + entry.getFileName()), entry);
        }
      }
      return own;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String pack(Path classes, Path jar) {
    String[] arguments = {"cf", jar.toString(), "-C", classes.toString(), "."};
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertEquals(0, tool.run(System.out, System.err, arguments));
    return jar.toUri().toString();
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** Returns the numbers from 0 to below {@code count}. */
  JavaRDD<Integer> numbers(int count, int partitions) {
    return spark.parallelize(IntStream.range(0, count).boxed().toList(), partitions);
  }

  /** Returns what the body does while the session has one more property. */
  <T> T with(String property, String value, Callable<T> body) throws Exception {
    session.conf().set(property, value);
    try {
      return body.call();
    } finally {
      session.conf().unset(property);
    }
  }

  /**
   * Checks that all slots come free, and that no thread or file of the library is left. It takes a
   * barrier stage to occupy every slot.
   */
  void assertClean() throws IOException {
    Slots.await(numbers(SLOTS, SLOTS).rdd(), DEADLINE);
    List<String> threads =
        numbers(SLOTS, SLOTS)
            .rdd()
            .barrier()
            .mapPartitions(new UccSpark.Unchanged<Integer>(), false, numbers(1, 1).classTag())
            .toJavaRDD()
            .flatMap(_ -> lastingThreads().iterator())
            .collect();
    assertEquals(List.of(), threads);
    try (Stream<Path> files = Files.list(shm)) {
      assertEquals(List.of(), files.toList());
    }
  }

  private static List<String> lastingThreads() throws InterruptedException {
    List<String> names = new ArrayList<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("ucc-") && !thread.join(Duration.ofSeconds(30))) {
        names.add(thread.getName());
      }
    }
    return names;
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long startNanos = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - startNanos > DEADLINE.toNanos()) {
        throw new AssertionError("gave up waiting until " + what);
      }
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    session.stop();
  }
}
