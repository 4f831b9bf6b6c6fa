package dev.ucc.core.job;

import dev.ucc.ConfigException;
import dev.ucc.core.progress.Cores;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What this rank knows of all ranks. It is immutable, so any thread may use it. */
public final class JobInfo {
  private final String id;
  private final int rank;
  private final List<RankInfo> infos;
  private final int[] hosts;

  public JobInfo(String id, int rank, List<RankInfo> infos) {
    this.id = id;
    this.rank = rank;
    this.infos = infos;
    hosts = new int[infos.size()];
    Map<String, Integer> firstRanks = new HashMap<>();
    for (int each = 0; each < hosts.length; each++) {
      Integer first = firstRanks.putIfAbsent(infos.get(each).hostId(), each);
      hosts[each] = first == null ? each : first;
    }
  }

  public String id() {
    return id;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return hosts.length;
  }

  public RankInfo info(int of) {
    return infos.get(of);
  }

  /** Returns a number that the ranks of one host share. */
  public int host(int of) {
    return hosts[of];
  }

  /** Returns how many ranks below the given one are on this rank's host. */
  public int neighboursBelow(int limit) {
    int count = 0;
    for (int each = 0; each < limit; each++) {
      count += hosts[each] == hosts[rank] ? 1 : 0;
    }
    return count;
  }

  /** Returns how this rank's cores relate to those of the others on its machine. */
  public Cores cores() {
    BitSet others = new BitSet();
    int ranks = 1;
    for (int each = 0; each < size(); each++) {
      if (each != rank && info(each).kernelId().equals(info(rank).kernelId())) {
        others.or(info(each).cores());
        ranks++;
      }
    }
    if (!others.intersects(info(rank).cores())) {
      return Cores.OWN;
    }
    others.or(info(rank).cores());
    return ranks > others.cardinality() ? Cores.CROWDED : Cores.SHARED;
  }

  /** Returns whether no lower rank has the same warning. */
  public boolean isFirstToWarn(String warning) {
    for (int each = 0; each < rank; each++) {
      if (info(each).warnings().contains(warning.hashCode())) {
        return false;
      }
    }
    return true;
  }

  /** Returns words such as {@code node3, pid 811}. */
  public String whereIs(int of) {
    return info(of).hostName() + ", pid " + info(of).pid();
  }

  public String describe(int of) {
    return "rank " + of + " (" + whereIs(of) + ")";
  }

  /** Throws, with the same words on every rank, unless all agree on the settings that they must. */
  public void checkAgreed() {
    Map<String, String> first = info(0).agreed();
    for (int other = 1; other < size(); other++) {
      Map<String, String> theirs = info(other).agreed();
      if (theirs.equals(first)) {
        continue;
      }
      StringBuilder text = new StringBuilder("init: settings that all ranks must share differ");
      Set<String> names = new TreeSet<>(first.keySet());
      names.addAll(theirs.keySet());
      for (String name : names) {
        if (!Objects.equals(first.get(name), theirs.get(name))) {
          text.append("\n  ").append(name).append(" is ").append(show(first, name, 0));
          text.append(" but ").append(show(theirs, name, other));
        }
      }
      throw new ConfigException(text.toString());
    }
  }

  private String show(Map<String, String> settings, String name, int of) {
    String value = settings.get(name);
    return (value == null ? "not in use" : '"' + value + '"') + " on " + describe(of);
  }
}
