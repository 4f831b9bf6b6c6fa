package dev.ucc.managed;

import static dev.ucc.managed.step.Require.given;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Pending;
import dev.ucc.Plan;
import dev.ucc.Received;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.step.Require;
import dev.ucc.managed.step.Roles;
import dev.ucc.managed.step.StepTeams;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The team of {@link Manager#team}. It holds no quorum: each call goes to the open step. */
final class ManagedTeam implements Team {
  private final Manager manager;
  private final Context context;
  private final ManagedMemory allocations = new ManagedMemory();
  private volatile @Nullable Duration timeout;

  ManagedTeam(Manager manager) {
    this.manager = manager;
    context = new ManagedContext(manager);
  }

  /** Returns what {@link #setTimeout} has set. */
  @Nullable Duration timeout() {
    return timeout;
  }

  @Override
  public int rank() {
    manager.step("rank");
    Roles roles = manager.roles();
    return roles == null ? 0 : roles.rank();
  }

  @Override
  public int size() {
    manager.step("size");
    Roles roles = manager.roles();
    return roles == null ? 1 : roles.size();
  }

  @Override
  public Context context() {
    manager.step("context");
    return context;
  }

  @Override
  public int worldRank(int rank) {
    Require.rank(rank, size(), "worldRank: rank");
    return rank;
  }

  @Override
  public void run(Collective collective) {
    start(given(collective, "run: the collective"), true);
  }

  @Override
  public Request post(Collective collective) {
    return start(given(collective, "post: the collective"), false);
  }

  private Request start(Collective collective, boolean blocking) {
    return collective.kind().equals(CollectiveKind.ALLREDUCE)
        ? manager.allreduce(collective, blocking)
        : manager.step(collective.kind()).collective(collective, blocking);
  }

  @Override
  public Plan prepare(Collective collective) {
    given(collective, "prepare: the collective");
    Step step = manager.step("prepare");
    if (!step.run("prepare", seat -> seat.check(collective))) {
      step.meeting().checkSkipped(collective);
    }
    return new ManagedPlan(this, collective);
  }

  @Override
  public void allreduce(List<Buffer> buffers, ReduceOp op) {
    Step step = manager.step("allreduce");
    try {
      Team.super.allreduce(buffers, op);
    } catch (UccException differentLists) {
      step.fail(differentLists);
    }
  }

  @Override
  public void broadcast(List<Buffer> buffers, int root) {
    Step step = manager.step("broadcast");
    try {
      Team.super.broadcast(buffers, root);
    } catch (UccException differentLists) {
      step.fail(differentLists);
    }
  }

  @Override
  public void send(Buffer buffer, int destination, int tag) {
    message(
        "send",
        team -> {
          team.send(buffer, destination, tag);
          return ManagedReceive.NOTHING;
        });
  }

  @Override
  public Request postSend(Buffer buffer, int destination, int tag) {
    return LazyWork.of(postMessage("send", team -> team.postSend(buffer, destination, tag)), null);
  }

  @Override
  public void sendSynchronous(Buffer buffer, int destination, int tag) {
    message(
        "send",
        team -> {
          team.sendSynchronous(buffer, destination, tag);
          return ManagedReceive.NOTHING;
        });
  }

  @Override
  public Request postSendSynchronous(Buffer buffer, int destination, int tag) {
    return LazyWork.of(
        postMessage("send", team -> team.postSendSynchronous(buffer, destination, tag)), null);
  }

  @Override
  public Status receive(Buffer buffer, int source, int tag) {
    return message("receive", team -> team.receive(buffer, source, tag));
  }

  @Override
  public Pending<Status> postReceive(Buffer buffer, int source, int tag) {
    AtomicReference<Pending<Status>> posted = new AtomicReference<>();
    CallbackChain chain =
        postMessage(
            "receive",
            team -> {
              Pending<Status> receive = team.postReceive(buffer, source, tag);
              posted.set(receive);
              return receive;
            });
    return new ManagedReceive(LazyWork.of(chain, posted.get()));
  }

  @Override
  public Status sendReceive(
      Buffer src, int destination, int sendTag, Buffer dst, int source, int receiveTag) {
    return message(
        "sendReceive",
        team -> team.sendReceive(src, destination, sendTag, dst, source, receiveTag));
  }

  @Override
  public Status probe(int source, int tag) {
    return message("probe", team -> team.probe(source, tag));
  }

  /** Where no message can come, it answers as {@link #probe} does, so that a polling loop ends. */
  @Override
  public Optional<Status> tryProbe(int source, int tag) {
    Optional<Status> found =
        manager.step("probe").call("probe", seat -> onTeam(seat, t -> t.tryProbe(source, tag)));
    return found != null ? found : Optional.of(ManagedReceive.NOTHING);
  }

  @Override
  public Optional<Received<byte[]>> tryReceiveBytes(int source, int tag) {
    Optional<Received<byte[]>> found =
        manager
            .step("receive")
            .call("receive", seat -> onTeam(seat, t -> t.tryReceiveBytes(source, tag)));
    return found != null ? found : Optional.of(new Received<>(NO_RANK, ANY_TAG, new byte[0]));
  }

  private Status message(String operation, Function<Team, Status> call) {
    Status status = manager.step(operation).call(operation, seat -> onTeam(seat, call));
    return status != null ? status : ManagedReceive.NOTHING;
  }

  private CallbackChain postMessage(String operation, Function<Team, Request> start) {
    return manager.step(operation).post(operation, null, seat -> onTeam(seat, start));
  }

  private static <T> @Nullable T onTeam(StepTeams seat, Function<Team, T> call) {
    Team team = seat.participants();
    return team == null ? null : call.apply(team);
  }

  @Override
  public Team split(int color, int key) {
    throw noOffspring("split");
  }

  @Override
  public Team splitByHost() {
    throw noOffspring("splitByHost");
  }

  @Override
  public Team duplicate() {
    throw noOffspring("duplicate");
  }

  @Override
  public Team subteam(int... ranks) {
    throw noOffspring("subteam");
  }

  @Override
  public Team shrink() {
    throw noOffspring("shrink");
  }

  private UnsupportedOperationException noOffspring(String operation) {
    manager.step(operation);
    return new UnsupportedOperationException(
        operation + ": a managed team makes no teams, since its members change from step to step");
  }

  @Override
  public Buffer allocate(DataType type, long count) {
    manager.step("allocate");
    return allocations.allocate(type, count);
  }

  @Override
  public void free(Buffer buffer) {
    manager.step("free");
    allocations.free(buffer);
  }

  void freeAll() {
    allocations.freeAll();
  }

  @Override
  public void setTimeout(Duration timeout) {
    Step step = manager.step("setTimeout");
    this.timeout = Require.positive(timeout, "setTimeout: the timeout");
    step.run("setTimeout", seat -> seat.setTimeout(timeout));
  }

  @Override
  public void abort(String reason) {
    manager.reportError(new UccException("the team was aborted: " + reason));
  }

  /** Does nothing: the team lasts as long as its manager. */
  @Override
  public void close() {}

  @Override
  public String toString() {
    return "managed team";
  }
}
