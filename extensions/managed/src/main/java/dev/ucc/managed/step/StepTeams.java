package dev.ucc.managed.step;

import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.DeviceStream;
import dev.ucc.Request;
import dev.ucc.Team;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A member's teams in one step. Collectives run among the participants alone, so their numbers are
 * exactly the core's, and a {@link ResultForwarder} hands the results to the members that heal.
 * Thread-safe.
 */
public final class StepTeams {
  private final QuorumContext context;
  private final Team world;
  private final Roles roles;
  private final @Nullable Team participants;
  private final @Nullable ResultForwarder relay;

  StepTeams(QuorumContext context, Team world, Roles roles) {
    this.context = context;
    this.world = world;
    this.roles = roles;
    if (roles.size() == world.size()) {
      participants = world;
      relay = null;
      return;
    }
    int[] counted = IntStream.range(0, world.size()).filter(roles::participates).toArray();
    IntStream healers = IntStream.range(0, world.size()).filter(i -> !roles.participates(i));
    int[] relayed = IntStream.concat(IntStream.of(counted[0]), healers).toArray();
    participants = roles.rank() < 0 ? null : context.subteam(world, counted);
    relay = roles.rank() > 0 ? null : new ResultForwarder(context, context.subteam(world, relayed));
  }

  /** Returns the team of all members. */
  public Team world() {
    return world;
  }

  /** Returns the participants' team, or null on a member that heals. */
  public @Nullable Team participants() {
    return participants;
  }

  /** Throws for bad arguments. A member with no rank can check only what does not depend on one. */
  public void check(Collective collective) {
    if (participants != null) {
      participants.prepare(collective);
    } else if (collective.kind().equals(CollectiveKind.ALLREDUCE)) {
      world.prepare(collective);
    } else {
      checkRoot(collective);
    }
  }

  void checkRoot(Collective collective) {
    Require.rank(collective.root(), roles.size(), collective.kind() + ": root");
  }

  public void run(Collective collective) {
    if (participants == null) {
      check(collective);
    } else {
      participants.run(collective);
    }
    if (relay != null) {
      relay.run(collective);
    }
  }

  /** Returns null if this member has no part in the collective. */
  public @Nullable Request post(Collective collective) {
    Request own = null;
    if (participants == null) {
      check(collective);
    } else {
      own = participants.post(collective);
    }
    return relay == null ? own : relay.post(collective, own);
  }

  /**
   * Puts a stream's later work after what is on a call's stream now. A collective of one member
   * does that, since it starts after its stream's work and others can wait for it.
   */
  public Request fence(Collective call, DeviceStream posting, DeviceStream waiting) {
    Collective nothing = Collective.broadcast(Objects.requireNonNull(call.destination()), 0);
    Request fence = context.self(world).post(nothing.withStream(posting));
    fence.makeWait(waiting);
    return fence;
  }

  public void setTimeout(Duration timeout) {
    if (participants != null) {
      participants.setTimeout(timeout);
    }
  }
}
