package dev.ucc.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.core.call.Checks;
import dev.ucc.core.call.Purpose;
import dev.ucc.core.message.MessageOperation;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlAllocation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of {@link dev.ucc.Team#allocate}. */
final class Allocations {
  private record Held(MemorySegment memory, Runnable release) {}

  private final CoreTeam team;
  private final List<Held> held = new ArrayList<>();

  Allocations(CoreTeam team) {
    this.team = team;
  }

  /** Takes the best transport that has room on all members, and else plain memory. */
  @SuppressWarnings("MustBeClosedChecker") // The arena is closed by free or freeAll.
  Buffer allocate(DataType type, long count) {
    int elementBytes = Checks.given("allocate", type, "type").byteSize();
    long most = (1L << 56) / elementBytes;
    if (count < 0 || count > most) {
      throw Checks.bad("allocate", "the count is " + count + "; it must be from 0 to " + most);
    }
    team.checkOpen("allocate");
    long bytes = count * elementBytes;
    for (Lane lane : team.runners.lanes()) {
      List<TlAlgorithm> own = lane.carrier().transport().algorithms();
      if (team.size() == 1 || own.stream().allMatch(TlAlgorithm::launches)) {
        continue; // Only a transport's own collectives on the host could use its memory.
      }
      team.runLocked(Collective.barrier(), Purpose.ALLOCATE, () -> team.runners.settle(lane, null));
      TlAllocation shared = lane.isReady() ? share(lane, bytes) : null;
      if (shared != null) {
        held.add(new Held(shared.segment(), shared::close));
        return Buffer.of(shared.segment(), type);
      }
    }
    team.checkOpen("allocate"); // Another thread may have closed the team during a wait.
    Arena arena = Arena.ofShared();
    MemorySegment memory = arena.allocate(bytes, 64);
    held.add(new Held(memory, arena::close));
    return Buffer.of(memory, type);
  }

  private @Nullable TlAllocation share(Lane lane, long bytes) {
    TlAllocation allocation = null;
    String problem = null;
    boolean agreed = false;
    try {
      try {
        team.checkOpen("allocate");
        allocation = lane.team().allocate(bytes).orElse(null);
      } catch (IOException e) {
        problem = e.getMessage();
      }
      if (all(allocation != null, lane, problem) && allocation != null) {
        try {
          allocation.attach();
        } catch (IOException e) {
          problem = String.valueOf(e.getMessage());
        }
        agreed = all(problem == null, lane, problem);
        if (agreed) {
          allocation.attachAgreed();
        }
      }
      return agreed ? allocation : null;
    } finally {
      if (!agreed && allocation != null) {
        allocation.close();
      }
    }
  }

  /** Returns whether a step went well on every member. The lowest where it did not says why. */
  private boolean all(boolean well, Lane lane, @Nullable String problem) {
    int[] firstBad = {well ? team.size() : team.rank()};
    team.runLocked(Collective.allreduce(Buffer.of(firstBad), ReduceOp.MIN), Purpose.ALLOCATE, null);
    team.checkOpen("allocate");
    boolean news = firstBad[0] < team.size() && team.context.log.isNew("allocate");
    if (news && firstBad[0] == team.rank() && problem != null) {
      Log.warn(
          "allocate uses plain memory, because " + lane.carrier().name() + " failed: " + problem);
    }
    return firstBad[0] == team.size();
  }

  @SuppressWarnings("ReferenceEquality") // Empty segments of different allocations may be equal.
  void free(Buffer buffer) {
    team.checkOpen("free");
    for (int i = 0; i < held.size() && buffer.memoryType().equals(MemoryType.HOST); i++) {
      MemorySegment memory = held.get(i).memory();
      if (memory.scope() == buffer.segment().scope()
          && memory.byteSize() == buffer.segment().byteSize()) {
        checkUnused(buffer);
        held.get(i).release().run();
        held.remove(i);
        return;
      }
    }
    throw Checks.bad(
        "free", buffer + " is not a whole buffer that this team has allocated and not yet freed");
  }

  /** Freeing memory under a call would fail that call's team, which may be any of the context's. */
  private void checkUnused(Buffer buffer) {
    for (CoreTeam each : team.context.teams.all()) {
      for (Call call = each.queue.head(); call != null; call = call.next) {
        checkUnused(buffer, call, call.source());
        checkUnused(buffer, call, call.destination());
      }
      for (MessageOperation message : each.post.pending()) {
        checkUnused(buffer, message, message.memory());
      }
    }
  }

  private static void checkUnused(Buffer buffer, Operation user, MemorySegment used) {
    if (used.scope().equals(buffer.segment().scope())) {
      throw Checks.bad(
          "free", buffer + " is in use by " + user.describe() + "; wait for that first");
    }
  }

  void freeAll() {
    for (Held each : held) {
      try {
        each.release().run();
      } catch (IllegalStateException e) {
        Log.warn("an allocation of " + team.members.name() + " is in use, and was not freed: " + e);
      }
    }
    held.clear();
  }
}
