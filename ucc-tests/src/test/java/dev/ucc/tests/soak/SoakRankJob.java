package dev.ucc.tests.soak;

import dev.ucc.bootstrap.StoreServer;
import dev.ucc.spi.ListenPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A job of puppets. Its store is held here, as by a launcher, unless rank 0 is to hold it. */
public final class SoakRankJob implements AutoCloseable {
  /** What takes longer counts as a hang. */
  public static final Duration HANG = Duration.ofSeconds(60);

  private final String name = UUID.randomUUID().toString();
  private final List<? extends Ranks> places;
  private final StoreServer store;

  /** Takes the JVM of each rank. */
  public SoakRankJob(List<? extends Ranks> places) {
    this.places = List.copyOf(places);
    store = StoreServer.onLoopback(places.size(), ListenPolicy.ANY);
  }

  public StoreServer store() {
    return store;
  }

  /** Starts to join on all ranks. */
  public List<CompletableFuture<Outcome>> startJoining(Layout layout, String... settings) {
    return start(
        rank -> {
          List<String> command = new ArrayList<>(List.of("join"));
          store.environment(rank).forEach((key, value) -> command.add(key + "=" + value));
          return command;
        },
        layout::settings,
        settings);
  }

  /** As {@link #startJoining}, with rank 0 holding the store. They meet through an empty folder. */
  public List<CompletableFuture<Outcome>> startMeeting(
      Path folder, IntFunction<List<String>> byRank, String... settings) {
    return start(
        rank -> List.of("meet", folder.toString(), "" + rank, "" + places.size()),
        byRank,
        settings);
  }

  private List<CompletableFuture<Outcome>> start(
      IntFunction<List<String>> lead, IntFunction<List<String>> byRank, String... settings) {
    List<CompletableFuture<Outcome>> joining = new ArrayList<>();
    for (int rank : all()) {
      List<String> command = new ArrayList<>(lead.apply(rank));
      command.addAll(byRank.apply(rank));
      command.addAll(List.of(settings));
      joining.add(ask(rank, command.toArray(String[]::new)));
    }
    return joining;
  }

  public SoakRankJob join(Layout layout, String... settings) {
    succeed(startJoining(layout, settings));
    return this;
  }

  public List<Integer> all() {
    return allBut(-1);
  }

  public List<Integer> allBut(int rank) {
    return IntStream.range(0, places.size()).filter(each -> each != rank).boxed().toList();
  }

  public CompletableFuture<Outcome> ask(int rank, String... command) {
    return places.get(rank).ask(name + "/" + rank, command);
  }

  public List<CompletableFuture<Outcome>> ask(List<Integer> ranks, String... command) {
    return ranks.stream().map(rank -> ask(rank, command)).toList();
  }

  /** Runs a command that must succeed on one rank, and returns its result. */
  public String run(int rank, String... command) {
    return succeed(List.of(ask(rank, command))).getFirst();
  }

  /** Runs a command that must succeed on all ranks, and returns their results. */
  public List<String> run(String... command) {
    return succeed(ask(all(), command));
  }

  /** Waits for commands that must succeed, and returns their results. */
  public static List<String> succeed(List<CompletableFuture<Outcome>> commands) {
    List<Outcome> outcomes = await(commands);
    if (!outcomes.stream().allMatch(Outcome::isOk)) {
      throw new AssertionError("expected success, but got " + outcomes);
    }
    return outcomes.stream().map(Outcome::text).toList();
  }

  public static List<Outcome> await(List<CompletableFuture<Outcome>> commands) {
    try {
      CompletableFuture.allOf(commands.toArray(CompletableFuture<?>[]::new))
          .get(HANG.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError(
          "a rank hangs: " + commands.stream().map(each -> each.getNow(null)).toList(), e);
    }
    return commands.stream().map(CompletableFuture::join).toList();
  }

  /** Closes the contexts that are still open, which must not hang, and then the store. */
  @Override
  public void close() {
    try (store) {
      for (Outcome outcome : await(ask(all(), "close"))) {
        if (!outcome.isOk() && !outcome.type().equals(Outcome.GONE)) {
          throw new AssertionError("closing threw " + outcome);
        }
      }
    }
  }
}
