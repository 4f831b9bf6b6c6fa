package dev.ucc.managed;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Managers as threads around a lighthouse of their own. A member's state is one number. */
public final class ThreadJob implements AutoCloseable {
  private static final String SECRET = "the secret of a test's job";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  static final class Replica {
    final int id;
    Manager manager;
    volatile long weight;
    volatile StateSaver saver = out -> new DataOutputStream(out).writeLong(weight);
    volatile StateLoader loader = in -> weight = new DataInputStream(in).readLong();

    Replica(int id) {
      this.id = id;
      weight = 100L * (id + 1);
    }
  }

  final List<Replica> replicas = new ArrayList<>();
  private final Lighthouse lighthouse;
  private final UnaryOperator<Manager.Builder> options;

  ThreadJob(int members) {
    this(members, builder -> builder);
  }

  ThreadJob(int members, UnaryOperator<Manager.Builder> options) {
    this(members, options, PATIENCE);
  }

  ThreadJob(int members, UnaryOperator<Manager.Builder> options, Duration joinTimeout) {
    lighthouse =
        Lighthouse.builder(SECRET).joinTimeout(joinTimeout).heartbeatTimeout(PATIENCE).start();
    this.options = options;
    for (int i = 0; i < members; i++) {
      add(builder -> builder.expectedMembers(members));
    }
  }

  /** Returns a job that has committed its first step. */
  static ThreadJob running(int members) {
    ThreadJob job = new ThreadJob(members);
    job.commitStep();
    return job;
  }

  /** Returns a builder for a member that runs alone. */
  static Manager.Builder alone() {
    return Manager.builder().state(_ -> {}, _ -> {});
  }

  Replica add() {
    return add(builder -> builder);
  }

  Replica add(UnaryOperator<Manager.Builder> own) {
    Replica replica = new Replica(replicas.isEmpty() ? 0 : replicas.getLast().id + 1);
    Manager.Builder builder =
        Manager.builder()
            .lighthouse("127.0.0.1:" + lighthouse.address().getPort(), SECRET)
            .name("member " + replica.id)
            .timeout(PATIENCE)
            .state(out -> replica.saver.save(out), in -> replica.loader.load(in));
    replica.manager = own.apply(options.apply(builder)).build();
    replicas.add(replica);
    return replica;
  }

  /** Runs a body for each member, and throws the first failure. */
  void each(Consumer<Replica> body) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    List<CompletableFuture<Void>> all = new ArrayList<>();
    for (Replica replica : replicas) {
      all.add(
          CompletableFuture.runAsync(
                  () -> body.accept(replica), Thread.ofPlatform().daemon()::start)
              .whenComplete(
                  (_, thrown) -> {
                    if (thrown != null) {
                      outcome.completeExceptionally(thrown);
                    }
                  }));
    }
    try {
      CompletableFuture.anyOf(
              outcome, CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)))
          .get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e.getCause() == null ? e : e.getCause());
    }
  }

  /** Starts a step that has all members, and runs a body that ends it. A newcomer may be late. */
  void step(Consumer<Replica> body) {
    each(
        replica -> {
          Manager manager = replica.manager;
          manager.startQuorum();
          while (manager.members() < replicas.size()) {
            assertCommits(manager);
            manager.startQuorum();
          }
          body.accept(replica);
        });
  }

  void commitStep() {
    step(replica -> assertCommits(replica.manager));
  }

  static void assertCommits(Manager manager) {
    assertTrue(manager.shouldCommit(), () -> manager.errored().toString());
  }

  public static void assertSays(String words, Throwable error) {
    assertTrue(String.valueOf(error).contains(words), () -> "it said: " + error);
  }

  static void assertFails(Manager manager, String words) {
    assertFalse(manager.shouldCommit(), "the step has committed");
    assertSays(words, manager.errored().orElseThrow());
  }

  @Override
  public void close() {
    each(replica -> replica.manager.close());
    lighthouse.close();
  }
}
