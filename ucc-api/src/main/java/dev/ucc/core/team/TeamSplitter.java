package dev.ucc.core.team;

import dev.ucc.Collective;
import dev.ucc.core.collective.CallQueue;
import dev.ucc.core.collective.Prelude;
import dev.ucc.core.collective.Purpose;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Members;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out the members of a team's new teams. */
final class TeamSplitter {
  private final Members parent;
  private final JobStore store;
  private final CallQueue calls;
  private final FailureDetector detector;
  private final Map<List<Object>, Long> timesListed = new HashMap<>();

  TeamSplitter(Members parent, JobStore store, CallQueue calls, FailureDetector detector) {
    this.parent = parent;
    this.store = store;
    this.calls = calls;
    this.detector = detector;
  }

  Members split(int color, int key) {
    detector.checkOpen("split");
    Exchange exchange = new Exchange(new WireWriter().put(color).put(key).toBytes());
    long number = calls.run(Collective.barrier(), Purpose.SPLIT, exchange);
    int[] all = new int[2 * parent.size()];
    for (int rank = 0; rank < parent.size(); rank++) {
      WireReader in = new WireReader(exchange.valueOf(rank));
      all[2 * rank] = in.getInt();
      all[2 * rank + 1] = in.getInt();
    }
    int[] ranks =
        IntStream.range(0, parent.size())
            .filter(rank -> all[2 * rank] == color)
            .boxed()
            .sorted(Comparator.comparingInt(rank -> all[2 * rank + 1]))
            .mapToInt(Integer::intValue)
            .toArray();
    return parent.some(ranks, number);
  }

  /** Gathers the colors and keys through the store, so that making a team opens no link. */
  private final class Exchange implements Prelude {
    private final byte[] own;
    private @Nullable CompletableFuture<List<byte[]>> values;

    Exchange(byte[] own) {
      this.own = own;
    }

    @Override
    public boolean isWholeCall() {
      return true;
    }

    @Override
    public boolean step(long signature) {
      if (values == null) {
        // The signature covers all earlier calls, so members that differed in one never meet here.

        String key = "split/".concat(Long.toHexString(signature));
        values = store.gather(parent.id(), key, parent.size(), parent.rank(), own);
      }
      return values.isDone();
    }

    byte[] valueOf(int rank) {
      return Objects.requireNonNull(values).join().get(rank);
    }
  }

  /** The members' calls with one list match in order within a series, which is from 0 to 2^32. */
  Members listed(int[] given, long series) {
    detector.checkOpen("subteam");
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
    long times =
        timesListed.merge(List.of(Arrays.stream(ranks).boxed().toList(), series), 1L, Long::sum);
    return parent.some(ranks, -((series << 30) + times));
  }
}
