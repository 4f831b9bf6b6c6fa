package dev.ucc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Names a collective. Each constant is described at its factory in {@link Collective}. */
public final class CollectiveKind {
  /** See {@link Collective#barrier}. */
  public static final CollectiveKind BARRIER = new CollectiveKind(0, "barrier");

  /** See {@link Collective#broadcast}. */
  public static final CollectiveKind BROADCAST = new CollectiveKind(1, "broadcast", "bcast");

  /** See {@link Collective#allreduce(Buffer, Buffer, ReduceOp)}. */
  public static final CollectiveKind ALLREDUCE = new CollectiveKind(2, "allreduce");

  /** See {@link Collective#allgather}. */
  public static final CollectiveKind ALLGATHER = new CollectiveKind(3, "allgather");

  /** See {@link Collective#alltoall}. */
  public static final CollectiveKind ALLTOALL = new CollectiveKind(4, "alltoall");

  /** See {@link Collective#reduceScatter}. */
  public static final CollectiveKind REDUCE_SCATTER = new CollectiveKind(5, "reduce_scatter");

  /** See {@link Collective#reduce}. */
  public static final CollectiveKind REDUCE = new CollectiveKind(6, "reduce");

  /** See {@link Collective#gather}. */
  public static final CollectiveKind GATHER = new CollectiveKind(7, "gather");

  /** See {@link Collective#scatter}. */
  public static final CollectiveKind SCATTER = new CollectiveKind(8, "scatter");

  /** See {@link Collective#fanIn}. */
  public static final CollectiveKind FAN_IN = new CollectiveKind(9, "fan_in");

  /** See {@link Collective#fanOut}. */
  public static final CollectiveKind FAN_OUT = new CollectiveKind(10, "fan_out");

  /** See {@link Collective#scan}. */
  public static final CollectiveKind SCAN = new CollectiveKind(11, "scan");

  /** See {@link Collective#exclusiveScan}. */
  public static final CollectiveKind EXCLUSIVE_SCAN =
      new CollectiveKind(12, "exclusive_scan", "exscan");

  /** See {@link Collective#allgatherv(Buffer, Buffer, long[], long[])}. */
  public static final CollectiveKind ALLGATHERV = new CollectiveKind(13, "allgatherv");

  /** See {@link Collective#alltoallv(Buffer, long[], long[], Buffer, long[], long[])}. */
  public static final CollectiveKind ALLTOALLV = new CollectiveKind(14, "alltoallv");

  /** See {@link Collective#gatherv(Buffer, Buffer, long[], long[], int)}. */
  public static final CollectiveKind GATHERV = new CollectiveKind(15, "gatherv");

  /** See {@link Collective#scatterv(Buffer, Buffer, long[], long[], int)}. */
  public static final CollectiveKind SCATTERV = new CollectiveKind(16, "scatterv");

  /** See {@link Collective#reduceScatterv(Buffer, Buffer, long[], long[], ReduceOp)}. */
  public static final CollectiveKind REDUCE_SCATTERV = new CollectiveKind(17, "reduce_scatterv");

  // A kind's place in this list identifies it to other ranks, so the list only grows at its end.
  private static final List<CollectiveKind> ALL =
      List.of(
          BARRIER,
          BROADCAST,
          ALLREDUCE,
          ALLGATHER,
          ALLTOALL,
          REDUCE_SCATTER,
          REDUCE,
          GATHER,
          SCATTER,
          FAN_IN,
          FAN_OUT,
          SCAN,
          EXCLUSIVE_SCAN,
          ALLGATHERV,
          ALLTOALLV,
          GATHERV,
          SCATTERV,
          REDUCE_SCATTERV);

  private final int ordinal;
  private final String name;
  private final List<String> spellings;

  private CollectiveKind(int ordinal, String name, String... otherNames) {
    this.ordinal = ordinal;
    this.name = name;
    List<String> all = new ArrayList<>(List.of(otherNames));
    all.add(name.replace("_", ""));
    this.spellings = List.copyOf(all);
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static List<CollectiveKind> all() {
    return ALL;
  }

  /**
   * Finds a kind by its name or by UCC's ({@code bcast}), whatever the letter case, underscores and
   * hyphens.
   */
  public static Optional<CollectiveKind> named(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    return ALL.stream().filter(kind -> kind.spellings.contains(plain)).findFirst();
  }

  /** Returns its place in {@link #all}. Later releases keep it. */
  public int ordinal() {
    return ordinal;
  }

  /** Returns the name that settings and messages use, such as {@code reduce_scatter}. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return name;
  }
}
