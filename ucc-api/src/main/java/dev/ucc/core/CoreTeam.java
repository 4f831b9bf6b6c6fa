package dev.ucc.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.Pending;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.algorithm.Placement;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.call.Checks;
import dev.ucc.core.call.Purpose;
import dev.ucc.core.fault.History;
import dev.ucc.core.message.PostOffice;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Handle;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds one member's parts of a team together. Its public methods take the progress lock. */
final class CoreTeam implements Team {
  final CoreContext context;
  final Members members;
  final History history = new History();
  final Health health = new Health(this);
  final Closing closing = new Closing(this);
  final Allocations allocations = new Allocations(this);
  final Watch watch;
  final Runners runners;
  final CallQueue queue;
  final PostOffice post;

  /** Whether the context's rounds step this team. */
  boolean enlisted;

  private final Engine engine;
  private final TeamMessages messages = new TeamMessages(this);
  private final Offspring offspring = new Offspring(this);
  private final Call spare;
  private boolean spareInUse;

  private CoreTeam(CoreContext context, Members members, @Nullable CoreTeam parent) {
    this.context = context;
    this.members = members;
    engine = context.engine;
    Placement placement = members.placement();
    Configuration settings =
        context
            .catalog
            .configuration()
            .forTeam(members.size(), placement.ranksPerHost(), placement.hosts());
    watch = new Watch(this, settings, parent == null ? null : parent.watch);
    runners = new Runners(context, members);
    queue = new CallQueue(this, new Trace(members, settings.get(CoreSettings.COLL_TRACE)));
    post =
        new PostOffice(
            messages,
            engine,
            context.network,
            members.id(),
            members.size(),
            settings.get(CoreSettings.SEND_AHEAD));
    spare = new Call(this);
  }

  static CoreTeam create(CoreContext context, Members members, @Nullable CoreTeam parent) {
    context.checkOpen();
    CoreTeam team = new CoreTeam(context, members, parent);
    context.coordinator.opened(members.id(), team.history);
    context.teams.add(team);
    team.post.open();
    try {
      EagerInit.run(team);
    } catch (RuntimeException e) {
      team.closing.run();
      throw e;
    }
    return team;
  }

  @Override
  public void run(Collective collective) {
    engine.enter();
    try {
      runLocked(Checks.given("run", collective, "collective"), Purpose.USER, null);
    } finally {
      engine.exit();
    }
  }

  /** Runs a collective, after a prelude if one is given, and returns its number. */
  long runLocked(Collective collective, Purpose purpose, @Nullable Prelude prelude) {
    boolean borrowed = !spareInUse;
    Call call = borrowed ? spare : new Call(this);
    spareInUse = true;
    try {
      call.arguments.bind(collective, purpose);
      call.prelude = prelude;
      submit(call, false);
      call.join();
      return call.number;
    } finally {
      call.arguments.clear();
      spareInUse &= !borrowed;
    }
  }

  @Override
  public Request post(Collective collective) {
    return locked(
        () ->
            new Handle<>(
                engine, postLocked(Checks.given("post", collective, "collective")), () -> true));
  }

  Call postLocked(Collective collective) {
    Call call = new Call(this);
    call.arguments.bind(collective, Purpose.USER);
    submit(call, true);
    return call;
  }

  /** Queues a call whose arguments are bound, and takes its first step. */
  void submit(Call call, boolean posted) {
    checkOpen(call.kind());
    call.reset(call.arguments.checkAccess(posted));
    call.number = 0;
    call.posted = posted;
    engine.catchUp();
    health.checkCall(call);
    if (!call.arguments.memoryType().equals(MemoryType.HOST)) {
      call.holdDevice();
    }
    queue.add(call);
    context.rounds.enlist(this);
    queue.step();
  }

  void checkOpen(Object operation) {
    if (closing.hasBegun()) {
      throw Checks.bad(operation, members.name() + " is closed; it must be open");
    }
  }

  int step() {
    return queue.step() + post.step();
  }

  boolean isBusy() {
    return queue.head() != null || !post.pending().isEmpty();
  }

  @Override
  public Plan prepare(Collective collective) {
    return locked(
        () -> {
          checkOpen(Checks.given("prepare", collective, "collective").kind());
          return new PreparedCall(this, collective);
        });
  }

  @Override
  public int rank() {
    return members.rank();
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public Context context() {
    return context;
  }

  @Override
  public int worldRank(int rank) {
    Checks.rank("worldRank", "rank", rank, size());
    return members.worldRank(rank);
  }

  @Override
  public void send(Buffer buffer, int destination, int tag) {
    lockedRun(() -> messages.send(buffer, destination, tag, false));
  }

  @Override
  public Request postSend(Buffer buffer, int destination, int tag) {
    return locked(() -> messages.postSend(buffer, destination, tag, false));
  }

  @Override
  public void sendSynchronous(Buffer buffer, int destination, int tag) {
    lockedRun(() -> messages.send(buffer, destination, tag, true));
  }

  @Override
  public Request postSendSynchronous(Buffer buffer, int destination, int tag) {
    return locked(() -> messages.postSend(buffer, destination, tag, true));
  }

  @Override
  public Status receive(Buffer buffer, int source, int tag) {
    return locked(() -> messages.receive(buffer, source, tag));
  }

  @Override
  public Pending<Status> postReceive(Buffer buffer, int source, int tag) {
    return locked(() -> messages.postReceive(buffer, source, tag));
  }

  @Override
  public Status sendReceive(
      Buffer src, int destination, int sendTag, Buffer dst, int source, int receiveTag) {
    return locked(() -> messages.sendReceive(src, destination, sendTag, dst, source, receiveTag));
  }

  @Override
  public Status probe(int source, int tag) {
    return locked(() -> messages.probe(source, tag));
  }

  @Override
  public Optional<Status> tryProbe(int source, int tag) {
    return locked(() -> messages.tryProbe(source, tag));
  }

  @Override
  public Team split(int color, int key) {
    return locked(() -> create(context, offspring.split(color, key), this));
  }

  @Override
  public Team splitByHost() {
    return split(members.placement().hostOf(rank()), 0);
  }

  @Override
  public Team duplicate() {
    return split(0, 0);
  }

  @Override
  public Team subteam(int... ranks) {
    return locked(() -> create(context, offspring.listed(ranks), this));
  }

  @Override
  public Buffer allocate(DataType type, long count) {
    return locked(() -> allocations.allocate(type, count));
  }

  @Override
  public void free(Buffer buffer) {
    lockedRun(() -> allocations.free(Checks.given("free", buffer, "buffer")));
  }

  @Override
  public void setTimeout(Duration timeout) {
    if (!Checks.given("setTimeout", timeout, "timeout").isPositive()) {
      throw Checks.bad("setTimeout", "the timeout is " + timeout + "; it must be above zero");
    }
    lockedRun(() -> watch.setTimeout(timeout));
  }

  @Override
  public void abort(String reason) {
    lockedRun(
        () -> {
          if (!closing.hasEnded()) {
            health.abort(reason);
          }
        });
  }

  @Override
  public void close() {
    lockedRun(closing::run);
  }

  private <T> T locked(Supplier<T> action) {
    engine.enter();
    try {
      return action.get();
    } finally {
      engine.exit();
    }
  }

  private void lockedRun(Runnable action) {
    engine.enter();
    try {
      action.run();
    } finally {
      engine.exit();
    }
  }

  @Override
  public String toString() {
    return members.name() + ", rank " + rank() + " of " + size();
  }
}
