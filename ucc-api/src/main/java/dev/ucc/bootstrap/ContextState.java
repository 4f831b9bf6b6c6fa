package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Absent;
import dev.ucc.bootstrap.Message.Claim;
import dev.ucc.bootstrap.Message.Died;
import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Gather;
import dev.ucc.bootstrap.Message.Get;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.bootstrap.Message.Put;
import dev.ucc.bootstrap.Message.Report;
import dev.ucc.bootstrap.Message.Roll;
import dev.ucc.bootstrap.Message.Stage;
import dev.ucc.bootstrap.Message.Survive;
import dev.ucc.bootstrap.Message.Tell;
import dev.ucc.net.FrameChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The store's state for one context on each rank. Use on the store's thread. */
final class ContextState {
  private final String id;
  private final Roster roster;
  private final KeyValues keyValues;
  private final SortedMap<Integer, byte[]> cards = new TreeMap<>();
  private final Map<Long, TeamState> boards = new HashMap<>();
  private final Set<TeamState> inquiring = new HashSet<>();
  private final Map<Long, SurvivorList> shrunk = new HashMap<>();
  private final List<Died> deaths = new ArrayList<>();
  private final SequencedSet<Integer> gone = new LinkedHashSet<>();

  private @Nullable RankSurveys surveys;

  ContextState(String id, int size) {
    this.id = id;
    roster = new Roster(size);
    keyValues = new KeyValues(roster);
  }

  void join(int rank, FrameChannel channel, byte[] card) {
    roster.add(rank, channel);
    cards.put(rank, card);
    if (!deaths.isEmpty()) {
      roster.send(rank, deaths.getFirst());
    } else if (cards.size() == roster.size()) {
      // One that gave up is blamed only now: until all had come, the absent were the first cause.
      roster.sendToAll(
          gone.isEmpty()
              ? new Joined(id, List.copyOf(cards.values()))
              : new Died(gone.getFirst(), "gave up waiting for the other ranks to join"));
    }
  }

  boolean hasJoined(int rank) {
    return roster.hasJoined(rank);
  }

  void leave(int rank) {
    remove(rank);
    gone.add(rank);
    answerSurvivors();
  }

  void died(int rank, String how) {
    remove(rank);
    if (gone.add(rank)) {
      deaths.add(new Died(rank, how));
      roster.sendToAll(deaths.getLast());
    }
    answerSurvivors();
  }

  private void remove(int rank) {
    roster.remove(rank);
    if (surveys != null) {
      surveys.forget(rank);
    }
  }

  RankSurveys surveys() {
    if (surveys == null) {
      surveys = new RankSurveys(roster);
    }
    return surveys;
  }

  private void survive(int from, Survive offer) {
    shrunk
        .computeIfAbsent(offer.team(), _ -> new SurvivorList(offer.members(), roster))
        .offer(from, offer.request(), offer.insist());
    answerSurvivors();
  }

  private void answerSurvivors() {
    for (Map.Entry<Long, SurvivorList> each : shrunk.entrySet()) {
      TeamState board = boards.get(each.getKey());
      each.getValue().answerIfComplete(rank -> board != null && board.hasClosed(rank));
    }
  }

  /** Returns the ranks that a shrunk team goes on without. */
  List<Integer> leftOut() {
    List<Integer> ranks = new ArrayList<>();
    for (int rank = 0; !shrunk.isEmpty() && rank < roster.size(); rank++) {
      for (SurvivorList list : shrunk.values()) {
        if (list.excludes(rank)) {
          ranks.add(rank);
        }
      }
    }
    return ranks;
  }

  /** Returns whether a shrunk team has left out a rank that may never leave the job. */
  boolean hasGivenUpOnARank() {
    return shrunk.values().stream().anyMatch(SurvivorList::wasCutShort);
  }

  /** Returns whether every rank has left or died. */
  boolean isOver() {
    return gone.size() == roster.size();
  }

  @SuppressWarnings("IfChainToSwitch") // Linking a pattern switch would slow every start.
  void handle(int from, Message message, long nowNanos) {
    if (message instanceof Put put) {
      keyValues.put(from, put);
    } else if (message instanceof Get get) {
      keyValues.get(from, get);
    } else if (message instanceof Gather gather) {
      keyValues.gather(from, gather);
    } else if (message instanceof Claim claim) {
      keyValues.claim(from, claim);
    } else if (message instanceof Tell tell) {
      roster.send(roster.checked(tell.rank()), new Tell(from, tell.note()));
    } else if (message instanceof Report report) {
      report(from, report);
    } else if (message instanceof Inquire inquire) {
      TeamState board = board(inquire.team());
      board.inquire(from, inquire, nowNanos);
      inquiring.add(board);
    } else if (message instanceof Fail fail) {
      board(fail.team()).fail(from, fail);
    } else if (message instanceof Survive offer) {
      survive(from, offer);
    } else if (message instanceof Roll) {
      roster.send(from, new Absent(roster.absent(), false));
    } else if (message instanceof Message.Explain question) {
      surveys().explain(from, question, nowNanos);
    } else if (message instanceof Message.State answer) {
      surveys().answer(from, answer, nowNanos);
    } else {
      throw new IllegalArgumentException("a rank may not send " + message.getClass());
    }
  }

  private void report(int from, Report report) {
    // The answer to a probe may come after the team was forgotten, and must not bring it back.
    TeamState board =
        report.stage() == Stage.OPEN ? boards.get(report.team()) : board(report.team());
    if (board != null && board.report(from, report)) {
      boards.remove(report.team());
      keyValues.forget(report.team());
      shrunk.remove(report.team());
    }
    answerSurvivors();
  }

  /** Advances the inquiries, and returns whether any go on. */
  boolean tick(long nowNanos) {
    for (var each = inquiring.iterator(); each.hasNext(); ) {
      TeamState board = each.next();
      board.tick(nowNanos);
      if (!board.isInquiring()) {
        each.remove();
      }
    }
    boolean surveying = surveys != null && surveys.tick(nowNanos);
    return surveying || !inquiring.isEmpty();
  }

  private TeamState board(long team) {
    TeamState board = boards.get(team);
    if (board == null) {
      board = new TeamState(team, roster);
      boards.put(team, board);
    }
    return board;
  }
}
