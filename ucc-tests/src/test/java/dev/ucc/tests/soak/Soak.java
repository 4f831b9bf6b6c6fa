package dev.ucc.tests.soak;

import dev.ucc.tests.training.TrainingSoak;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The command {@code scripts/soak}. Each {@link Round} is a new job among the same few processes,
 * of which only the dead are replaced. That keeps rounds short, and lets leaks add up.
 */
public final class Soak implements AutoCloseable {
  private static final int PROCESSES = 4;
  private static final String USAGE =
      """
      Usage: soak [--managed] [--rounds N] [--seed N]
      Kills, freezes and delays random ranks at random moments, and checks that there is no hang, no
      wrong result, no wrong rank blamed and nothing left behind. The defaults are 20 rounds and
      seed 1. Each round takes the next seed, so --rounds 1 --seed N repeats one's choices.
      With --managed the job is managed training, which must go on with the same weights everywhere.""";

  private final List<SoakProcess> pool = new ArrayList<>();
  private final Path folder;

  Soak() throws IOException {
    folder = Files.createTempDirectory(Path.of("/dev/shm"), "soak");
  }

  public static void main(String[] words) throws Exception {
    String[] arguments =
        Stream.of(words).filter(word -> !word.equals("--managed")).toArray(String[]::new);
    if (List.of(arguments).contains("--help")) {
      System.out.println(USAGE);
      return;
    }
    long rounds = 20;
    long seed = 1;
    for (int i = 0; i < arguments.length; i += 2) {
      boolean number = i + 1 < arguments.length && arguments[i + 1].matches("\\d{1,18}");
      if (number && arguments[i].equals("--rounds")) {
        rounds = Long.parseLong(arguments[i + 1]);
      } else if (number && arguments[i].equals("--seed")) {
        seed = Long.parseLong(arguments[i + 1]);
      } else {
        System.err.println("soak: " + arguments[i] + " is no option with a number\n" + USAGE);
        System.exit(2);
      }
    }
    // A frozen process would outlive an interrupted soak, but for the hooks.
    if (arguments.length < words.length) {
      TrainingSoak training = new TrainingSoak();
      Runtime.getRuntime().addShutdownHook(new Thread(training::close));
      System.exit(training.run(seed, rounds, System.out::println) == 0 ? 0 : 1);
    }
    Soak soak = new Soak();
    Runtime.getRuntime().addShutdownHook(new Thread(soak::close));
    System.exit(soak.run(seed, rounds, System.out::println).isEmpty() ? 0 : 1);
  }

  /** Runs the rounds, and returns what went wrong in them. */
  List<String> run(long firstSeed, long rounds, Consumer<String> report)
      throws InterruptedException {
    List<String> failures = new ArrayList<>();
    Map<Round.Fault, Long> slowestMillis = new EnumMap<>(Round.Fault.class);
    for (long seed = firstSeed; seed < firstSeed + rounds; seed++) {
      Round round = new Round(seed, refill(), folder);
      String lead = "seed " + seed + ": " + round + ": ";
      try {
        long millis = round.run() / 1_000_000;
        if (millis > 0) {
          slowestMillis.merge(round.fault, millis, Math::max);
        }
        report.accept(lead + (millis > 0 ? "known after " + millis + " ms" : "finished"));
      } catch (AssertionError e) {
        failures.add(lead + "FAILED: " + e.getMessage());
        report.accept(failures.getLast());
        clear();
      }
    }
    report.accept(rounds + " rounds, " + failures.size() + " failed");
    report.accept("slowest detection in ms: " + slowestMillis);
    return failures;
  }

  private synchronized List<SoakProcess> refill() {
    pool.stream().filter(process -> !process.isAlive()).forEach(SoakProcess::close);
    pool.replaceAll(process -> process.isAlive() ? process : new SoakProcess());
    while (pool.size() < PROCESSES) {
      pool.add(new SoakProcess());
    }
    // A JVM's start must not count as time taken to notice a fault.
    SoakRankJob.succeed(pool.stream().map(process -> process.ask("", "cpu")).toList());
    return List.copyOf(pool);
  }

  private synchronized void clear() {
    pool.forEach(SoakProcess::close);
    pool.clear();
    for (File file : folder.toFile().listFiles()) {
      file.delete();
    }
  }

  @Override
  public void close() {
    clear();
    folder.toFile().delete();
  }
}
