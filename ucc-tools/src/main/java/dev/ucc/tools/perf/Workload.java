package dev.ucc.tools.perf;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One rank's buffers for an experiment, the collective on them, and the check of its result. */
final class Workload implements AutoCloseable {
  /** No element of any input is made of this byte. */
  private static final byte UNWRITTEN = (byte) 0xA5;

  private final Experiment experiment;
  private final Team team;
  private final DataFlow flow;
  private final InputPattern pattern;
  private final Arena arena = Arena.ofShared();
  private final Buffer source;
  private final Buffer destination;
  private final @Nullable Device device;

  // What the collective is given: the two buffers above, or their counterparts on the device.
  private final Buffer measuredSource;
  private final Buffer measuredDestination;

  /** Makes buffers for the largest size. Every member calls this. */
  Workload(Experiment experiment, Team team) {
    this.experiment = experiment;
    this.team = team;
    flow = experiment.flow();
    pattern =
        new InputPattern(experiment.type(), flow.reduces() ? experiment.op() : null, team.size());
    long count = experiment.blockCounts(team.size()).getLast();
    Memory memory = experiment.memory();
    device = memory == Memory.CUDA ? new Device(MemoryType.CUDA, team.context().localRank()) : null;
    source =
        memory.allocate(team, arena, experiment.type(), count * flow.sourceBlocks(team.size()));
    destination =
        flow == DataFlow.BROADCAST
            ? source
            : memory.allocate(
                team, arena, experiment.type(), count * flow.destinationBlocks(team.size()));
    pattern.fill(source, team.rank());
    measuredSource = device == null ? source : device.allocateLike(source);
    if (device == null) {
      measuredDestination = destination;
    } else {
      measuredDestination =
          flow == DataFlow.BROADCAST ? measuredSource : device.allocateLike(destination);
      device.copy(source, measuredSource);
    }
  }

  /** Returns the collective for blocks of {@code count} elements. */
  Collective collective(long count) {
    Buffer src = measuredSource.slice(0, count * flow.sourceBlocks(team.size()));
    Buffer dst = measuredResult(count);
    ReduceOp op = experiment.op();
    int root = experiment.root();
    long[] counts = new long[team.size()];
    Arrays.fill(counts, count);
    return switch (experiment.kind().name()) {
      case "barrier" -> Collective.barrier();
      case "fan_in" -> Collective.fanIn(root);
      case "fan_out" -> Collective.fanOut(root);
      case "broadcast" -> Collective.broadcast(dst, root);
      case "allreduce" -> Collective.allreduce(src, dst, op);
      case "reduce" -> Collective.reduce(src, dst, op, root);
      case "scan" -> Collective.scan(src, dst, op);
      case "exclusive_scan" -> Collective.exclusiveScan(src, dst, op);
      case "reduce_scatter" -> Collective.reduceScatter(src, dst, op);
      case "reduce_scatterv" -> Collective.reduceScatterv(src, dst, counts, op);
      case "allgather" -> Collective.allgather(src, dst);
      case "allgatherv" -> Collective.allgatherv(src, dst, counts);
      case "gather" -> Collective.gather(src, dst, root);
      case "gatherv" -> Collective.gatherv(src, dst, counts, root);
      case "scatter" -> Collective.scatter(src, dst, root);
      case "scatterv" -> Collective.scatterv(src, dst, counts, root);
      case "alltoall" -> Collective.alltoall(src, dst);
      case "alltoallv" -> Collective.alltoallv(src, counts, dst, counts);
      default -> throw new IllegalArgumentException(experiment.kind() + " cannot be measured");
    };
  }

  Buffer result(long count) {
    return destination.slice(0, count * flow.destinationBlocks(team.size()));
  }

  private Buffer measuredResult(long count) {
    return measuredDestination.slice(0, result(count).count());
  }

  /** Wipes the result of earlier calls, so that it cannot pass for a later one's. */
  void wipe(long count) {
    if (flow != DataFlow.BROADCAST || team.rank() != experiment.root()) {
      result(count).segment().fill(UNWRITTEN);
      if (device != null) {
        device.copy(result(count), measuredResult(count));
      }
    }
  }

  /** Returns the first wrong element of this rank's result. */
  OptionalLong firstWrong(long count) {
    int rank = team.rank();
    int last = team.size() - 1;
    int root = experiment.root();
    Buffer result = result(count);
    if (device != null) {
      device.copy(measuredResult(count), result);
    }
    OptionalLong none = OptionalLong.empty();
    return switch (flow) {
      case SIGNAL -> none;
      case BROADCAST -> pattern.firstWrong(result, root, root, 0);
      case ALLREDUCE -> pattern.firstWrong(result, 0, last, 0);
      case REDUCE -> rank == root ? pattern.firstWrong(result, 0, last, 0) : none;
      case SCAN -> pattern.firstWrong(result, 0, rank, 0);
      case EXCLUSIVE_SCAN -> rank > 0 ? pattern.firstWrong(result, 0, rank - 1, 0) : none;
      case REDUCE_SCATTER -> pattern.firstWrong(result, 0, last, rank * count);
      case ALLGATHER -> firstWrongInBlocks(count, 0);
      case GATHER -> rank == root ? firstWrongInBlocks(count, 0) : none;
      case SCATTER -> pattern.firstWrong(result, root, root, rank * count);
      case ALLTOALL -> firstWrongInBlocks(count, rank * count);
    };
  }

  private OptionalLong firstWrongInBlocks(long count, long sourceOffset) {
    for (int sender = 0; sender < team.size(); sender++) {
      Buffer block = destination.slice(sender * count, count);
      OptionalLong wrong = pattern.firstWrong(block, sender, sender, sourceOffset);
      if (wrong.isPresent()) {
        return OptionalLong.of(sender * count + wrong.getAsLong());
      }
    }
    return OptionalLong.empty();
  }

  @Override
  public void close() {
    if (experiment.memory() == Memory.TEAM) {
      team.free(source);
      if (flow != DataFlow.BROADCAST) {
        team.free(destination);
      }
    }
    if (device != null) {
      device.close();
    }
    arena.close();
  }
}
