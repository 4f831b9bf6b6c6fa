package dev.ucc.core.team;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.core.failure.TimeLimits;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.Traffic;
import dev.ucc.core.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A context's open teams. */
public final class Teams {
  private static final int MAX_LISTED_TEAMS = 4096;

  private final ContextParts parts;
  private final SequencedMap<Long, CoreTeam> open = new LinkedHashMap<>();
  private final CoreTeam.Registry registry = new OpenTeams();
  private final Traffic ofClosedTeams = new Traffic();
  private boolean closed;
  private @Nullable TimeLimits closingLimits;

  public Teams(ContextParts parts) {
    this.parts = parts;
  }

  public Team createWorld() {
    return registry.create(Members.world(parts.job()), null);
  }

  /**
   * Closes every team, newest first, and makes no more. Returns why posted work was lost, if any
   * was.
   *
   * @param limitNanos how long each team waits, besides its operations' own deadlines
   */
  public @Nullable RuntimeException close(long limitNanos) {
    closed = true;
    List<CoreTeam> all = List.copyOf(open.sequencedValues().reversed());
    boolean waits = false;
    for (CoreTeam team : all) {
      waits |= team.closer.hasPostedWork();
    }
    for (int i = 0; waits && i < all.size(); i++) {
      all.get(i).closer.announce();
    }
    RuntimeException first = null;
    for (CoreTeam team : all) {
      RuntimeException lost = team.closer.run(limitNanos);
      first = first == null ? lost : first;
    }
    return first;
  }

  /** Adds the bytes of the collectives that have used no link. */
  public void addTo(Traffic traffic) {
    traffic.add(ofClosedTeams);
    open.values().forEach(team -> team.addTo(traffic));
  }

  /** Returns for the open teams, by id, how many collectives this rank has started. */
  public Map<Long, Long> callsStarted() {
    Map<Long, Long> started = new LinkedHashMap<>();
    open.entrySet().stream()
        .limit(MAX_LISTED_TEAMS)
        .forEach(team -> started.put(team.getKey(), team.getValue().callsStarted()));
    return started;
  }

  /** Returns the longest limits of the teams that have closed without a failure, if any has. */
  public @Nullable TimeLimits closingLimits() {
    return closingLimits;
  }

  private final class OpenTeams implements CoreTeam.Registry {
    @Override
    public Team create(Members members, @Nullable TimeLimits parent) {
      Throwable fault = parts.engine().fault();
      if (closed) {
        throw new UccException("team creation: the context was closed");
      } else if (fault != null) {
        throw new UccException("team creation: the context has failed: " + fault, fault);
      }
      CoreTeam team = new CoreTeam(parts, this, members, parent);
      open.put(members.id(), team);
      team.open();
      return team;
    }

    @Override
    public void remove(long team) {
      CoreTeam removed = open.remove(team);
      if (removed != null) {
        removed.addTo(ofClosedTeams);
      }
    }

    @Override
    public void closedWell(TimeLimits limits) {
      if (closingLimits == null || limits.timeoutNanos() > closingLimits.timeoutNanos()) {
        closingLimits = limits;
      }
    }

    @Override
    public @Nullable Operation using(MemorySegment.Scope scope) {
      for (CoreTeam team : open.values()) {
        Operation user = team.using(scope);
        if (user != null) {
          return user;
        }
      }
      return null;
    }
  }
}
