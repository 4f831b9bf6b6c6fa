package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Claim;
import dev.ucc.bootstrap.Message.Gather;
import dev.ucc.bootstrap.Message.Get;
import dev.ucc.bootstrap.Message.Put;
import dev.ucc.bootstrap.Message.Values;
import dev.ucc.bootstrap.Roster.Asker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One world's published values and unfinished gathers. Use on the store's thread. */
final class KeyValues {
  private record Share(int rank, Gather gather) {}

  private final Roster roster;
  private final Map<String, byte[]> values = new HashMap<>();
  private final Map<String, List<Asker>> askers = new HashMap<>();
  private final Map<Long, Map<String, List<SortedMap<Integer, Share>>>> gathersByTeam =
      new HashMap<>();
  private final Set<String> claimed = new HashSet<>();

  KeyValues(Roster roster) {
    this.roster = roster;
  }

  void put(int from, Put put) {
    String key = from + "/" + put.key();
    values.put(key, put.value());
    List<Asker> waiting = askers.remove(key);
    if (waiting != null) {
      for (Asker asker : waiting) {
        roster.send(asker.rank(), new Values(asker.request(), List.of(put.value())));
      }
    }
  }

  void get(int from, Get get) {
    String key = roster.checked(get.rank()) + "/" + get.key();
    byte[] value = values.get(key);
    if (value != null) {
      roster.send(from, new Values(get.request(), List.of(value)));
    } else {
      askers.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Asker(from, get.request()));
    }
  }

  void claim(int from, Claim claim) {
    boolean first = claimed.add(claim.key());
    roster.send(from, new Values(claim.request(), first ? List.of(new byte[0]) : List.of()));
  }

  /** Adds a share to the oldest unfinished gather of its key and size that lacks its index. */
  void gather(int from, Gather gather) {
    String key = gather.size() + "/" + gather.key();
    Map<String, List<SortedMap<Integer, Share>>> gathers = gathersByTeam.get(gather.team());
    if (gathers == null) {
      gathers = new HashMap<>();
      gathersByTeam.put(gather.team(), gathers);
    }
    List<SortedMap<Integer, Share>> rounds = gathers.get(key);
    if (rounds == null) {
      rounds = new ArrayList<>();
      gathers.put(key, rounds);
    }
    int round = 0;
    while (round < rounds.size() && rounds.get(round).containsKey(gather.index())) {
      round++;
    }
    if (round == rounds.size()) {
      rounds.add(new TreeMap<>());
    }
    SortedMap<Integer, Share> shares = rounds.get(round);
    shares.put(gather.index(), new Share(from, gather));
    if (shares.size() < gather.size()) {
      return;
    }
    rounds.remove(round);
    if (rounds.isEmpty()) {
      gathers.remove(key);
    }
    List<byte[]> all = new ArrayList<>();
    List<Asker> members = new ArrayList<>();
    for (Share share : shares.values()) {
      all.add(share.gather().value());
      members.add(new Asker(share.rank(), share.gather().request()));
    }
    roster.answer(members, all);
  }

  /** Drops a team's gathers, which a failure may have left unfinished. */
  void forget(long team) {
    gathersByTeam.remove(team);
  }
}
