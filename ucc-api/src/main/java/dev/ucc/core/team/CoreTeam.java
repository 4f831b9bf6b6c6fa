package dev.ucc.core.team;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Pending;
import dev.ucc.Plan;
import dev.ucc.Received;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.Message.Stage;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.collective.CallQueue;
import dev.ucc.core.collective.PendingCalls;
import dev.ucc.core.collective.Purpose;
import dev.ucc.core.collective.Runners;
import dev.ucc.core.collective.Trace;
import dev.ucc.core.collective.TransportTeams;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.History;
import dev.ucc.core.failure.MemberPosition;
import dev.ucc.core.failure.TimeLimits;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Mailbox;
import dev.ucc.core.message.MessageTrace;
import dev.ucc.core.message.PendingMessages;
import dev.ucc.core.message.TeamMessages;
import dev.ucc.core.message.Traffic;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import dev.ucc.core.selection.Selector;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts one member's parts of a team together. Its public methods take the progress lock. */
final class CoreTeam implements Team {
  /** What a team needs from the set of its context's teams. */
  interface Registry {
    /** Makes a team, which starts with the limits of the one that it is made from. */
    Team create(Members members, @Nullable TimeLimits parent);

    void remove(long team);

    /** Notes that a team of several members, with these limits, has closed without a failure. */
    void closedWell(TimeLimits limits);

    /** Returns an unfinished operation of any team that uses memory of that scope. */
    @Nullable Operation using(MemorySegment.Scope scope);
  }

  private static final int MAX_NAME_CHARS = 100;

  final TeamCloser closer;
  private final ContextParts parts;
  private final Registry registry;
  private final Members members;
  private final Engine engine;
  private final History history = CallQueue.newHistory();
  private final PendingCalls pendingCalls;
  private final PendingMessages pendingMessages;
  private final Mailbox mailbox;
  private final TimeLimits limits;
  private final FailureDetector detector;
  private final Selector selector;
  private final TransportTeams transports;
  private final CallQueue calls;
  private final TeamMessages messages;
  private final TeamSplitter splitter;
  private final Allocations allocations;
  private @Nullable TeamShrinker shrinker;

  /** What this member has said that it will still do, once it is closing. */
  private volatile @Nullable MemberPosition closing;

  CoreTeam(ContextParts parts, Registry registry, Members members, @Nullable TimeLimits parent) {
    this.parts = parts;
    this.registry = registry;
    this.members = members;
    engine = parts.engine();
    pendingCalls = new PendingCalls(parts.busyTeams());
    pendingMessages = new PendingMessages(new MessageTrace(members, engine.recorder()));
    JobStore store = parts.store();
    LinkTable network = parts.network();
    mailbox = parts.mailboxes().get(members.id());
    int ranksPerHost = members.placement().ranksPerHost();
    int hosts = members.placement().hosts();
    Configuration settings =
        parts.catalog().configuration().forTeam(members.size(), ranksPerHost, hosts);
    limits = new TimeLimits(settings, parent);
    detector =
        new FailureDetector(
            members,
            engine,
            store,
            new Links(network, mailbox),
            pendingCalls,
            pendingMessages,
            history,
            limits);
    selector = parts.catalog().selector(members.size(), ranksPerHost, hosts);
    transports = new TransportTeams(parts.job(), members, store, parts.transports(), selector);
    Runners runners =
        new Runners(
            members, selector, transports, network, mailbox, parts.scratch(), parts.counts());
    Trace trace = new Trace(members, settings.get(CoreSettings.COLL_TRACE), engine.recorder());
    calls =
        new CallQueue(
            members,
            engine,
            pendingCalls,
            history,
            detector,
            runners,
            parts.reducers(),
            parts.devices(),
            trace);
    messages =
        new TeamMessages(
            members,
            engine,
            network,
            mailbox,
            pendingMessages,
            detector,
            parts.devices(),
            settings.get(CoreSettings.SEND_AHEAD));
    splitter = new TeamSplitter(members, store, calls, detector);
    allocations = new Allocations(members, store, calls, transports, detector);
    closer =
        new TeamCloser(members, engine, pendingCalls, pendingMessages, detector, this::reached);
  }

  private record Links(LinkTable network, Mailbox mailbox) implements FailureDetector.Links {
    @Override
    public void stop() {
      mailbox.close();
    }

    @Override
    public Optional<String> describeOpening(int peer) {
      return network.describeOpening(peer);
    }
  }

  /** Starts to hear of failures, and sets up the transports that are not lazy. */
  void open() {
    if (members.size() > 1) {
      parts.store().opened(members.id(), this::report);
    }
    parts.news().add(members.id(), detector);
    try {
      if (members.size() > 1 && EagerInit.isWanted(parts.catalog().enabled(), selector)) {
        EagerInit init =
            new EagerInit(members, parts.transports(), selector, transports, parts.network());
        calls.run(Collective.barrier(), Purpose.CREATE, init);
      }
    } catch (RuntimeException e) {
      var _ = closer.run(0);
      throw e;
    }
  }

  /** Any thread may call this, without the lock. */
  private Message.Report report(Stage stage) {
    MemberPosition said = closing;
    MemberPosition now =
        said == null
            ? history.standing()
            : new MemberPosition(history.recent(), true, said.lastCall(), said.messagesSent());
    return now.toReport(members, stage);
  }

  /** Says where this member leaves off. Once it has closed, gives up all that it holds. */
  private void reached(Stage stage) {
    closing =
        new MemberPosition(
            List.of(),
            true,
            history.started() + pendingCalls.countUnstarted(),
            messages.sentCounts());
    parts.store().report(members.id(), stage);
    if (stage == Stage.CLOSING) {
      return;
    } else if (stage == Stage.CLOSED && members.size() > 1) {
      mailbox.requireDelivery();
      registry.closedWell(limits);
    }
    parts.mailboxes().remove(members.id());
    parts.news().remove(members);
    pendingCalls.close();
    registry.remove(members.id());
    allocations.freeAll();
    transports.close();
  }

  void addTo(Traffic traffic) {
    traffic.spread(members, calls.bytesGiven(), calls.bytesTaken());
  }

  long callsStarted() {
    return history.started();
  }

  @Nullable Operation using(MemorySegment.Scope scope) {
    Operation call = pendingCalls.using(scope);
    return call != null ? call : pendingMessages.using(scope);
  }

  // Calls and messages take the lock by hand: a lambda would be linked at its first use.

  @Override
  public void run(Collective collective) {
    engine.enter();
    try {
      calls.run(Checks.given("run", collective, "collective"), Purpose.USER, null);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Request post(Collective collective) {
    engine.enter();
    try {
      return calls.post(Checks.given("post", collective, "collective"));
    } finally {
      engine.exit();
    }
  }

  @Override
  public void send(Buffer buffer, int destination, int tag) {
    send(buffer, destination, tag, false);
  }

  @Override
  public void sendSynchronous(Buffer buffer, int destination, int tag) {
    send(buffer, destination, tag, true);
  }

  private void send(Buffer buffer, int destination, int tag, boolean synchronous) {
    engine.enter();
    try {
      messages.send(buffer, destination, tag, synchronous);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Request postSend(Buffer buffer, int destination, int tag) {
    return postSend(buffer, destination, tag, false);
  }

  @Override
  public Request postSendSynchronous(Buffer buffer, int destination, int tag) {
    return postSend(buffer, destination, tag, true);
  }

  private Request postSend(Buffer buffer, int destination, int tag, boolean synchronous) {
    engine.enter();
    try {
      return messages.postSend(buffer, destination, tag, synchronous);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Status receive(Buffer buffer, int source, int tag) {
    engine.enter();
    try {
      return messages.receive(buffer, source, tag);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Pending<Status> postReceive(Buffer buffer, int source, int tag) {
    engine.enter();
    try {
      return messages.postReceive(buffer, source, tag);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Status sendReceive(
      Buffer src, int destination, int sendTag, Buffer dst, int source, int receiveTag) {
    engine.enter();
    try {
      return messages.sendReceive(src, destination, sendTag, dst, source, receiveTag);
    } finally {
      engine.exit();
    }
  }

  @Override
  public Status probe(int source, int tag) {
    return locked(() -> messages.probe(source, tag));
  }

  @Override
  public Optional<Status> tryProbe(int source, int tag) {
    return locked(() -> messages.tryProbe(source, tag));
  }

  /** Holds the lock from the probe to the match, so that no other thread comes between them. */
  @Override
  public Optional<Received<byte[]>> tryReceiveBytes(int source, int tag) {
    return locked(
        () -> {
          Status found = messages.tryProbe(source, tag).orElse(null);
          if (found == null) {
            return Optional.empty();
          } else if (found.bytes() > Integer.MAX_VALUE - 8) {
            throw Checks.bad(
                "receiveBytes",
                "the message has " + found.bytes() + " bytes, too many for an array");
          }
          byte[] bytes = new byte[(int) found.bytes()];
          messages.receive(Buffer.of(bytes), found.source(), found.tag());
          return Optional.of(new Received<>(found.source(), found.tag(), bytes));
        });
  }

  @Override
  public Plan prepare(Collective collective) {
    return locked(() -> calls.prepare(Checks.given("prepare", collective, "collective")));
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
  public String name() {
    return members.name();
  }

  @Override
  public Team named(String name) {
    if (Checks.given("named", name, "name").isBlank() || name.length() > MAX_NAME_CHARS) {
      throw Checks.bad(
          "named", "a name must have 1 to " + MAX_NAME_CHARS + " characters, and not only blanks");
    }
    members.setName(name);
    return this;
  }

  @Override
  public Context context() {
    return parts.context();
  }

  @Override
  public int worldRank(int rank) {
    Checks.rank("worldRank", "rank", rank, size());
    return members.worldRank(rank);
  }

  @Override
  public Team split(int color, int key) {
    return locked(() -> registry.create(splitter.split(color, key), limits));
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
    return locked(() -> registry.create(splitter.listed(ranks, 0), limits));
  }

  @Override
  public Team subteam(int[] ranks, int tag) {
    long series = Integer.toUnsignedLong(tag) + 1;
    return locked(() -> registry.create(splitter.listed(ranks, series), limits));
  }

  @Override
  public Team shrink() {
    return locked(
        () -> {
          if (shrinker == null) {
            shrinker =
                new TeamShrinker(members, parts.store(), engine, parts.network(), detector, limits);
          }
          return registry.create(shrinker.survivors(), limits);
        });
  }

  @Override
  public Buffer allocate(DataType type, long count) {
    return locked(() -> allocations.allocate(type, count));
  }

  @Override
  public void free(Buffer buffer) {
    lockedRun(() -> allocations.free(Checks.given("free", buffer, "buffer"), registry::using));
  }

  @Override
  public void setTimeout(Duration timeout) {
    if (!Checks.given("setTimeout", timeout, "timeout").isPositive()) {
      throw Checks.bad("setTimeout", "the timeout is " + timeout + "; it must be above zero");
    }
    lockedRun(() -> limits.setTimeout(timeout));
  }

  @Override
  public void abort(String reason) {
    lockedRun(
        () -> {
          if (!closer.hasEnded()) {
            detector.abort(reason);
          }
        });
  }

  @Override
  public void close() {
    engine.enter();
    try {
      RuntimeException lost = closer.run(Engine.FOREVER);
      if (lost != null) {
        throw lost;
      }
    } finally {
      engine.exit();
    }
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
