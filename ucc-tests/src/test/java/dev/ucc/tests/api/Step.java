package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.pattern;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Request;
import dev.ucc.Team;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One call of a random program, with a sequential model of its result. Its data follows from its
 * number in the program, so that a rank can work out what every other gives.
 */
record Step(int number, Kind kind, int size, int root, int count) {
  enum Kind {
    BARRIER,
    BROADCAST,
    ALLREDUCE,
    REDUCE,
    SCAN,
    ALLGATHER,
    GATHER,
    SCATTER,
    ALLTOALL,
    REDUCE_SCATTER,
    ALLGATHERV,
    MESSAGE
  }

  private int[] input(int rank) {
    int length =
        switch (kind) {
          case SCATTER, ALLTOALL, REDUCE_SCATTER -> count * size;
          case ALLGATHERV -> count * rank / size;
          default -> count;
        };
    return pattern(8 * number + rank, length);
  }

  /** Returns what a rank's destination holds in the end. */
  int[] expected(int rank) {
    return switch (kind) {
      case BARRIER -> new int[0];
      case BROADCAST -> input(root);
      case ALLREDUCE -> sumBelow(size);
      case REDUCE -> rank == root ? sumBelow(size) : new int[0];
      case SCAN -> sumBelow(rank + 1);
      case ALLGATHER, ALLGATHERV -> joined(this::input);
      case GATHER -> rank == root ? joined(this::input) : new int[0];
      case SCATTER -> block(input(root), rank);
      case ALLTOALL -> joined(from -> block(input(from), rank));
      case REDUCE_SCATTER -> block(sumBelow(size), rank);
      case MESSAGE -> input((rank + size - root) % size);
    };
  }

  private int[] sumBelow(int ranks) {
    int[] sum = input(0);
    for (int rank = 1; rank < ranks; rank++) {
      int[] more = input(rank);
      Arrays.setAll(sum, i -> sum[i] + more[i]);
    }
    return sum;
  }

  private int[] joined(IntFunction<int[]> part) {
    return IntStream.range(0, size).mapToObj(part).flatMapToInt(Arrays::stream).toArray();
  }

  private int[] block(int[] all, int rank) {
    return Arrays.copyOfRange(all, rank * count, (rank + 1) * count);
  }

  /** Posts this rank's part. A message goes {@code root} ranks round the ring. */
  List<Request> post(Team team, Buffer dst) {
    int rank = team.rank();
    Buffer src = Buffer.of(input(rank));
    return switch (kind) {
      case BARRIER -> one(team, Collective.barrier());
      case BROADCAST ->
          one(team, Collective.broadcast(rank == root ? filled(dst, src) : dst, root));
      case ALLREDUCE -> one(team, Collective.allreduce(filled(dst, src), SUM));
      case REDUCE -> one(team, Collective.reduce(src, dst, SUM, root));
      case SCAN -> one(team, Collective.scan(src, dst, SUM));
      case ALLGATHER -> one(team, Collective.allgather(src, dst));
      case GATHER -> one(team, Collective.gather(src, dst, root));
      case SCATTER -> one(team, Collective.scatter(src, dst, root));
      case ALLTOALL -> one(team, Collective.alltoall(src, dst));
      case REDUCE_SCATTER -> one(team, Collective.reduceScatter(src, dst, SUM));
      case ALLGATHERV -> {
        long[] counts = IntStream.range(0, size).mapToLong(each -> input(each).length).toArray();
        yield one(team, Collective.allgatherv(src, dst, counts));
      }
      case MESSAGE ->
          List.of(
              team.postSend(src, (rank + root) % size, 0),
              team.postReceive(dst, (rank + size - root) % size, 0));
    };
  }

  private static List<Request> one(Team team, Collective collective) {
    return List.of(team.post(collective));
  }

  private static Buffer filled(Buffer dst, Buffer src) {
    dst.copyFrom(src);
    return dst;
  }
}
