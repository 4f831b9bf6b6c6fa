package dev.ucc.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.core.call.Checks;
import dev.ucc.core.call.Purpose;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Works out the members of a team's new teams. */
final class Offspring {
  private final CoreTeam parent;
  private final Map<List<Integer>, Long> timesListed = new HashMap<>();

  Offspring(CoreTeam parent) {
    this.parent = parent;
  }

  Members split(int color, int key) {
    parent.checkOpen("split");
    int[] all = new int[2 * parent.size()];
    Collective exchange = Collective.allgather(Buffer.of(new int[] {color, key}), Buffer.of(all));
    long number = parent.runLocked(exchange, Purpose.SPLIT, null);
    int[] ranks =
        IntStream.range(0, parent.size())
            .filter(rank -> all[2 * rank] == color)
            .boxed()
            .sorted(Comparator.comparingInt(rank -> all[2 * rank + 1]))
            .mapToInt(Integer::intValue)
            .toArray();
    return parent.members.some(ranks, number);
  }

  Members listed(int[] given) {
    parent.checkOpen("subteam");
    int[] ranks = Checks.given("subteam", given, "list of ranks").clone();
    BitSet seen = new BitSet();
    for (int rank : ranks) {
      Checks.rank("subteam", "rank", rank, parent.size());
      if (seen.get(rank)) {
        throw Checks.bad("subteam", "rank " + rank + " is listed twice; each may be listed once");
      }
      seen.set(rank);
    }
    if (!seen.get(parent.rank())) {
      throw Checks.bad(
          "subteam",
          "this is rank %d, which %s does not list; only the members call this"
              .formatted(parent.rank(), Arrays.toString(ranks)));
    }
    // Negative serials keep these teams apart from those of a split, which take a call's number.
    long times = timesListed.merge(Arrays.stream(ranks).boxed().toList(), 1L, Long::sum);
    return parent.members.some(ranks, -times);
  }
}
