package dev.ucc.tools.perf;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A rank of {@code ucc perf}. Rank 0 prints the table. */
public final class PerfMain {
  private PerfMain() {}

  /** Takes the words of {@link Experiment#parse}. */
  public static void main(String[] args) {
    Experiment experiment = Experiment.parse(List.of(args));
    inJob(
        (world, out) -> {
          Table table = new Table(experiment, world.size());
          out.accept(table.heading());
          new Benchmark(experiment, world).run(measured -> out.accept(table.row(measured)));
        });
  }

  /** Gives the body the world, and what prints a line on rank 0 alone. A failure exits. */
  static void inJob(BiConsumer<Team, Consumer<String>> body) {
    try (Context context = Ucc.init()) {
      Team world = context.world();
      body.accept(world, world.rank() == 0 ? System.out::println : _ -> {});
    } catch (UccException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      fail("too little memory for these sizes: " + e.getMessage());
    }
  }

  private static void fail(String message) {
    System.err.println("ucc perf: " + message);
    System.exit(1);
  }
}
