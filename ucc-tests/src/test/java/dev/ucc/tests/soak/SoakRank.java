package dev.ucc.tests.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs ranks on command, each command on a thread of its own. One JVM may be a rank of many jobs,
 * which spares the tests most JVM starts.
 */
public final class SoakRank implements Ranks {
  private record Rank(Context context, Workload workload) {}

  private final Map<String, Rank> ranks = new ConcurrentHashMap<>();

  /** Serves a {@link SoakProcess} until standard input ends. */
  @SuppressWarnings("FutureReturnValueIgnored") // An outcome is never exceptional.
  public static void main(String[] arguments) throws IOException {
    SoakRank puppet = new SoakRank();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      puppet
          .ask(words[1], Arrays.copyOfRange(words, 2, words.length))
          .thenAccept(outcome -> System.out.println(words[0] + "\t" + outcome.encode()));
    }
  }

  @Override
  public CompletableFuture<Outcome> ask(String name, String... command) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            List<String> arguments = List.of(command).subList(1, command.length);
            return Outcome.of(Outcome.OK, String.valueOf(obey(name, command[0], arguments)));
          } catch (Throwable e) {
            return Outcome.of(e);
          }
        },
        task -> Thread.ofPlatform().name("puppet-" + name).daemon().start(task));
  }

  private Object obey(String name, String verb, List<String> arguments) throws Exception {
    switch (verb) {
      case "join" -> join(name, Ucc.builder(), arguments);
      case "meet" -> meet(name, arguments);
      case "close" -> close(name);
      case "exit" -> System.exit(0);
      case "holdings" -> {
        return HeldResources.ofThisProcess();
      }
      case "cpu" -> {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
      }
      case "trace" -> Files.newByteChannel(Path.of("/proc", arguments.getFirst(), "mem")).close();
      default -> {
        return obey(rank(name), verb, arguments.stream().mapToInt(Integer::parseInt).toArray());
      }
    }
    return "";
  }

  private Object obey(Rank rank, String verb, int[] numbers) throws Exception {
    Team world = rank.context().world();
    switch (verb) {
      case "work" -> {
        return rank.workload().run(numbers[0]);
      }
      case "delay" -> rank.workload().delay(numbers[0]);
      case "stop" -> rank.workload().stop();
      case "timeout" -> world.setTimeout(Duration.ofMillis(numbers[0]));
      case "barrier" -> world.barrier();
      case "duplicate" -> world.duplicate().close();
      case "monitor" -> world.monitoredBarrier(Duration.ofMillis(numbers[0]));
      case "sum" -> sum(world, Buffer.of(new int[numbers[0]]), numbers[1]);
      case "allocate" -> sum(world, world.allocate(DataType.INT32, numbers[0]), 1);
      case "post" -> {
        Request posted = world.post(Collective.allreduce(Buffer.of(new int[1]), ReduceOp.SUM));
        return posted.test();
      }
      case "send" -> world.send(Buffer.of(new int[numbers[1]]), numbers[0], 0);
      case "receive" -> world.receive(Buffer.of(new int[numbers[1]]), numbers[0], 0);
      case "poll" -> poll(world, numbers[0]);
      case "subteam" -> {
        try (Team team = world.subteam(numbers)) {
          sum(team, Buffer.of(new int[100_000]), 1);
        }
      }
      case "calls" -> {
        return rank.context().statistics().callsByAlgorithm();
      }
      case "count" -> {
        return rank.context().statistics().calls();
      }
      default -> throw new IllegalArgumentException("no such command: " + verb);
    }
    return "";
  }

  /** Waits for a message without a blocking receive, each rank in another way. */
  private static void poll(Team world, int source) {
    int way = Math.floorMod(world.rank() - source, world.size());
    Request receive = way == 1 ? null : world.postReceive(Buffer.of(new int[1]), source, 0);
    if (way == 2) {
      Request.awaitAny(receive);
    }
    while (receive == null ? world.tryProbe(source, 0).isEmpty() : !receive.test()) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private Rank rank(String name) {
    return Objects.requireNonNull(ranks.get(name), "the rank has not joined, or has closed");
  }

  private void close(String name) {
    Rank rank = ranks.get(name);
    if (rank != null) {
      rank.context().close();
      ranks.remove(name);
    }
  }

  private static void sum(Team team, Buffer buffer, int times) {
    int total = team.size() * (team.size() + 1) / 2;
    for (int time = 0; time < times; time++) {
      buffer.segment().fill((byte) (team.rank() + 1));
      team.allreduce(buffer, ReduceOp.SUM);
      for (long i = 0; i < buffer.count(); i += 61) {
        if (buffer.segment().getAtIndex(ValueLayout.JAVA_INT, i) != total * 0x01010101) {
          throw new AssertionError("wrong sum at element " + i);
        }
      }
    }
  }

  private void join(String name, Ucc.Builder builder, List<String> settings) {
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      builder.set(parts[0], parts[1]);
    }
    Context context = builder.build();
    ranks.put(name, new Rank(context, new Workload(context.world())));
  }

  /** Joins a job whose store rank 0 holds. Takes a folder, the rank, the size and settings. */
  private void meet(String name, List<String> arguments) {
    Path folder = Path.of(arguments.get(0));
    int rank = Integer.parseInt(arguments.get(1));
    int size = Integer.parseInt(arguments.get(2));
    join(
        name,
        Ucc.builder().join(rank, size, value -> allgather(folder, rank, size, value)),
        arguments.subList(3, arguments.size()));
  }

  private static List<byte[]> allgather(Path folder, int rank, int size, byte[] value) {
    try {
      Files.move(Files.write(folder.resolve("new" + rank), value), folder.resolve("rank" + rank));
      List<byte[]> values = new ArrayList<>();
      while (values.size() < size && Files.exists(folder)) {
        Path next = folder.resolve("rank" + values.size());
        if (Files.exists(next)) {
          values.add(Files.readAllBytes(next));
        } else {
          LockSupport.parkNanos(10_000_000);
        }
      }
      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
