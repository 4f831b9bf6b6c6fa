package dev.ucc.core.team;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.core.failure.TimeLimits;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A context's open teams. */
public final class Teams {
  private final ContextParts parts;
  private final SequencedMap<Long, CoreTeam> open = new LinkedHashMap<>();
  private final CoreTeam.Registry registry = new OpenTeams();
  private boolean closed;

  public Teams(ContextParts parts) {
    this.parts = parts;
  }

  public Team createWorld() {
    return registry.create(Members.world(parts.job()), null);
  }

  /** Closes every team, newest first, and makes no more. */
  public void close() {
    closed = true;
    for (CoreTeam team : List.copyOf(open.sequencedValues().reversed())) {
      team.closer.run();
    }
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
      open.remove(team);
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
