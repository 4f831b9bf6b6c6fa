package dev.ucc.mpi.core;

import dev.ucc.Team;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collectives on objects. They block, and throw errors that no handler has seen. */
public final class ObjectCollectives {
  /** One side of a collective: each rank's places in an array. */
  public static final class Side {
    private final IntFunction<ObjectSlots> slots;

    private Side(IntFunction<ObjectSlots> slots) {
      this.slots = slots;
    }

    /** So many items for each rank, one block after another. A side of one block is rank 0's. */
    public static Side even(@Nullable Object data, int count, @Nullable MpiType type) {
      return new Side(rank -> ObjectSlots.of(data, (long) rank * count, count, type));
    }

    public static Side placed(
        @Nullable Object data, int[] counts, int[] displacements, @Nullable MpiType type) {
      return new Side(
          rank ->
              ObjectSlots.of(
                  data,
                  Sizes.entries(displacements, rank + 1, "displacements")[rank],
                  Sizes.entries(counts, rank + 1, "counts")[rank],
                  type));
    }

    private ObjectSlots only() {
      return slots.apply(0);
    }

    private List<ObjectSlots> each(Team team) {
      return IntStream.range(0, team.size()).mapToObj(slots).toList();
    }

    private List<byte[]> encodeEach(Team team) {
      return each(team).stream().map(ObjectSlots::encode).toList();
    }
  }

  /** Who gets the result of a reduction. */
  public enum Reach {
    ROOT,
    ALL,
    /** Each rank gets that of the ranks up to itself. */
    PREFIX
  }

  private ObjectCollectives() {}

  private static void store(List<ObjectSlots> places, List<byte[]> blocks) {
    for (int rank = 0; rank < places.size(); rank++) {
      places.get(rank).decode(blocks.get(rank));
    }
  }

  public static void broadcast(Team team, Side data, int root) {
    ObjectSlots slots = data.only();
    if (Errors.isRoot(team, root)) {
      team.broadcastBytes(slots.encode(), root);
    } else {
      slots.decode(team.broadcastBytes(null, root));
    }
  }

  public static void gather(Team team, Side sent, Side received, int root) {
    List<ObjectSlots> places = Errors.isRoot(team, root) ? received.each(team) : List.of();
    store(places, team.gatherBytes(sent.only().encode(), root));
  }

  public static void scatter(Team team, Side sent, Side received, int root) {
    ObjectSlots own = received.only();
    own.decode(team.scatterBytes(Errors.isRoot(team, root) ? sent.encodeEach(team) : null, root));
  }

  public static void allGather(Team team, Side sent, Side received) {
    store(received.each(team), team.allgatherBytes(sent.only().encode()));
  }

  public static void allToAll(Team team, Side sent, Side received) {
    store(received.each(team), team.alltoallBytes(sent.encodeEach(team)));
  }

  /** Gathers the operands, and combines them in rank order where the result is wanted. */
  public static void reduce(
      Team team,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op,
      Reach reach,
      int root) {
    boolean wanted = reach != Reach.ROOT || Errors.isRoot(team, root);
    ObjectSlots own = ObjectSlots.of(sendbuf, 0, count, type);
    ObjectSlots target = ObjectSlots.of(recvbuf, 0, wanted ? count : 0, type);
    if (Operator.live(op).isBuiltIn()) {
      throw op.undefinedFor(type);
    }
    List<byte[]> operands =
        reach == Reach.ROOT
            ? team.gatherBytes(own.encode(), root)
            : team.allgatherBytes(own.encode());
    int length = count == 0 ? 0 : (int) type.map.items(0, count).end();
    Object[] result = null;
    for (byte[] operand : reach == Reach.PREFIX ? operands.subList(0, team.rank() + 1) : operands) {
      Object[] next = own.newArray(length);
      ObjectSlots.of(next, 0, count, type).decode(operand);
      if (result != null) {
        op.combineObjects(result, next, count, type);
      }
      result = next;
    }
    if (result != null) {
      target.decode(ObjectSlots.of(result, 0, count, type).encode());
    }
  }
}
