package dev.ucc.core.team;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.core.collective.CallQueue;
import dev.ucc.core.collective.Purpose;
import dev.ucc.core.collective.TransportTeam;
import dev.ucc.core.collective.TransportTeams;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlAllocation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The memory of {@link dev.ucc.Team#allocate}. */
final class Allocations {
  private record Held(MemorySegment memory, Runnable release) {}

  private final Members members;
  private final JobStore store;
  private final CallQueue calls;
  private final TransportTeams transports;
  private final FailureDetector detector;
  private final List<Held> held = new ArrayList<>();

  Allocations(
      Members members,
      JobStore store,
      CallQueue calls,
      TransportTeams transports,
      FailureDetector detector) {
    this.members = members;
    this.store = store;
    this.calls = calls;
    this.transports = transports;
    this.detector = detector;
  }

  /** Takes the best transport that has room on all members, and else plain memory. */
  @SuppressWarnings("MustBeClosedChecker") // The arena is closed by free or freeAll.
  Buffer allocate(DataType type, long count) {
    int elementBytes = Checks.given("allocate", type, "type").byteSize();
    long most = (1L << 56) / elementBytes;
    if (count < 0 || count > most) {
      throw Checks.bad("allocate", "the count is " + count + "; it must be from 0 to " + most);
    }
    detector.checkOpen("allocate");
    long bytes = count * elementBytes;
    for (TransportTeam transport : transports.all()) {
      List<TlAlgorithm> own = transport.loaded().transport().algorithms();
      if (members.size() == 1 || own.stream().allMatch(TlAlgorithm::launches)) {
        continue; // Only a transport's own collectives on the host could use its memory.
      }
      calls.run(
          Collective.barrier(), Purpose.ALLOCATE, _ -> transports.initialise(transport, null));
      TlAllocation shared = transport.isReady() ? share(transport, bytes) : null;
      if (shared != null) {
        held.add(new Held(shared.segment(), shared::close));
        return Buffer.of(shared.segment(), type);
      }
    }
    detector.checkOpen("allocate"); // Another thread may have closed the team during a wait.
    Arena arena = Arena.ofShared();
    MemorySegment memory = arena.allocate(bytes, 64);
    held.add(new Held(memory, arena::close));
    return Buffer.of(memory, type);
  }

  private @Nullable TlAllocation share(TransportTeam transport, long bytes) {
    TlAllocation allocation = null;
    String problem = null;
    boolean agreed = false;
    try {
      try {
        detector.checkOpen("allocate");
        allocation = transport.team().allocate(bytes).orElse(null);
      } catch (IOException e) {
        problem = e.getMessage();
      }
      if (all(allocation != null, transport, problem) && allocation != null) {
        try {
          allocation.attach();
        } catch (IOException e) {
          problem = String.valueOf(e.getMessage());
        }
        agreed = all(problem == null, transport, problem);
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
  private boolean all(boolean well, TransportTeam transport, @Nullable String problem) {
    int[] firstBad = {well ? members.size() : members.rank()};
    calls.run(Collective.allreduce(Buffer.of(firstBad), ReduceOp.MIN), Purpose.ALLOCATE, null);
    detector.checkOpen("allocate");
    boolean news = firstBad[0] < members.size() && store.isFirstWarning("allocate");
    if (news && firstBad[0] == members.rank() && problem != null) {
      Log.warn(
          "allocate uses plain memory, because "
              + transport.loaded().name()
              + " failed: "
              + problem);
    }
    return firstBad[0] == members.size();
  }

  @SuppressWarnings("ReferenceEquality") // Empty segments of different allocations may be equal.
  void free(Buffer buffer, Function<MemorySegment.Scope, @Nullable Operation> users) {
    detector.checkOpen("free");
    for (int i = 0; i < held.size() && buffer.memoryType().equals(MemoryType.HOST); i++) {
      MemorySegment memory = held.get(i).memory();
      if (memory.scope() == buffer.segment().scope()
          && memory.byteSize() == buffer.segment().byteSize()) {
        // Freeing memory under a call would fail that call's team, which may be any of the
        // context's.
        Operation user = users.apply(memory.scope());
        if (user != null) {
          throw Checks.bad(
              "free", buffer + " is in use by " + user.describe() + "; wait for that first");
        }
        held.get(i).release().run();
        held.remove(i);
        return;
      }
    }
    throw Checks.bad(
        "free", buffer + " is not a whole buffer that this team has allocated and not yet freed");
  }

  void freeAll() {
    for (Held each : held) {
      try {
        each.release().run();
      } catch (IllegalStateException e) {
        Log.warn("an allocation of " + members.name() + " is in use, and was not freed: " + e);
      }
    }
    held.clear();
  }
}
