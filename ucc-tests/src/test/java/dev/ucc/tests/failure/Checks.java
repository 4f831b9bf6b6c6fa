package dev.ucc.tests.failure;

import static dev.ucc.tests.soak.SoakRankJob.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.SoakRankJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** What the tests of failures share. */
final class Checks {
  /** What a rank that is a thread does. */
  interface Body {
    void run(Team world) throws Exception;
  }

  private Checks() {}

  /** Runs ranks as threads, with a deadline that turns a hang into an exception of another type. */
  static void onRanks(Ucc.Builder builder, int ranks, Body body) {
    builder
        .set("UCC_TIMEOUT", SoakRankJob.HANG.toSeconds() + "s")
        .runLocal(
            ranks,
            world -> {
              try {
                body.run(world);
              } catch (Exception e) {
                throw new AssertionError("rank " + world.rank() + " threw " + e, e);
              }
            });
  }

  static void onRanks(Layout layout, Body body) {
    onRanks(layout.builder(), 4, body);
  }

  static void until(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - start < SoakRankJob.HANG.toNanos(), "the wait was in vain");
      Thread.sleep(5);
    }
  }

  static void assertSays(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no \"" + part + "\" in: " + text);
    }
  }

  static void assertSays(Throwable thrown, String... parts) {
    assertSays(thrown.getMessage(), parts);
  }

  /** Checks that all commands throw an exception that blames one rank, in certain words. */
  static void assertBlames(
      List<CompletableFuture<Outcome>> commands,
      Class<? extends UccException> exception,
      int rank,
      String... parts) {
    for (Outcome outcome : await(commands)) {
      assertTrue(outcome.is(exception), outcome::toString);
      assertEquals(List.of(rank), outcome.ranks(), outcome::toString);
      assertSays(outcome.text(), parts);
    }
  }
}
