package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that the native UCC 1.8 has for its algorithms, where ours differ. */
final class NativeAlgorithms {
  /** A collective, then native names, each with ours for the same method if there is one. */
  private static final List<String> TABLE =
      List.of(
          "allgather knomial neighbor sparbit linear batched",
          // Its NCCL transport reads a variable of the same name as ours, so those numbers count
          // too.
          "allgatherv knomial gab p2p bcopy bcast 1 2",
          "allreduce knomial=recursive_doubling sra_knomial=halving_doubling dbt sliding_window rab split_rail ",
          "alltoall onesided node_split",
          "alltoallv hybrid onesided node_split",
          "barrier knomial",
          "broadcast knomial=tree sag_knomial=scatter_allgather dbt 2step",
          "fan_in knomial=tree",
          "fan_out knomial=tree",
          "gather knomial=tree",
          "reduce knomial=tree srg=halving dbt 2step",
          "reduce_scatter knomial=halving");

  private NativeAlgorithms() {}

  /** Returns our name for a native algorithm, an empty one if we lack it, or null if it is none. */
  static @Nullable String counterpart(CollectiveKind kind, String name) {
    for (String row : TABLE) {
      String[] words = row.split(" ", -1);
      for (int i = 1; i < words.length && words[0].equals(kind.name()); i++) {
        String[] names = words[i].split("=", -1);
        if (names[0].equals(name)) {
          return names.length == 1 ? "" : names[1];
        }
      }
    }
    return null;
  }
}
