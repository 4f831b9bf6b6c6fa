package dev.ucc.core.collective;

import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.net.OpenFiles;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One transport's part in one team, and its lazy init.
 *
 * <p>Init goes in rounds through the store. In each, every member gives either a value that the
 * transport exchanges or its outcome, so all see the same round fail, or all succeed.
 */
public final class TransportTeam implements TlTeamEnvironment {
  private static final int EXCHANGE = 0;
  private static final int SUCCEEDED = 1;
  private static final int FAILED = 2;
  private static final int MAX_HOSTS_NAMED = 16;

  private final LoadedTransport loaded;
  private final Members members;
  private final JobStore store;
  private final boolean lazy;
  private @Nullable DeviceCall device;
  private TlTeam team = TlTeam.LINKS_ONLY;
  private byte @Nullable [] outcome;
  private int rounds;
  private @Nullable CompletableFuture<List<byte[]>> round;
  private @Nullable CompletableFuture<List<byte[]>> answer;
  private boolean ready;
  private @Nullable String failure;

  TransportTeam(LoadedTransport loaded, Members members, JobStore store, boolean lazy) {
    this.lazy = lazy;
    this.loaded = loaded;
    this.members = members;
    this.store = store;
  }

  void create() {
    team = loaded.context().createTeam(this);
    ready = team.equals(TlTeam.LINKS_ONLY);
  }

  public LoadedTransport loaded() {
    return loaded;
  }

  public TlTeam team() {
    return team;
  }

  public boolean isReady() {
    return ready;
  }

  /** Returns why init has failed, with the same words on every member. */
  @Nullable String failure() {
    return failure;
  }

  /** Takes a step of init, and returns whether all members know the outcome. */
  boolean step(@Nullable DeviceCall waiting) {
    if (ready || failure != null) {
      return true;
    }
    loaded.markUsed();
    device = waiting;
    if (round != null && round.isDone()) {
      List<byte[]> values = round.join();
      round = null;
      if (conclude(values)) {
        return true;
      }
    }
    try {
      if (outcome == null && team.init()) {
        outcome = new WireWriter().put(SUCCEEDED).put(new byte[0]).toBytes();
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      failed(e);
    }
    if (round == null && outcome != null) {
      begin(outcome);
    }
    return false;
  }

  private void failed(Throwable e) {
    String reason =
        OpenFiles.explain(e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
    byte[] text =
        reason.substring(0, Math.min(reason.length(), 2000)).getBytes(StandardCharsets.UTF_8);
    outcome = new WireWriter().put(FAILED).put(text).toBytes();
  }

  private void begin(byte[] value) {
    String key = String.join("/", loaded.name(), Integer.toString(rounds++));
    round = store.gather(id(), key, size(), rank(), value);
  }

  private boolean conclude(List<byte[]> values) {
    List<byte[]> exchanged = new ArrayList<>();
    for (int member = 0; member < size(); member++) {
      WireReader in = new WireReader(values.get(member));
      int kind = in.getInt();
      if (kind == EXCHANGE) {
        exchanged.add(in.getBytes());
      } else if (kind == FAILED) {
        return fail(
            members.describe(member)
                + ": "
                + new String(in.getBytes(), StandardCharsets.UTF_8)
                + failedHosts(values));
      }
    }
    if (exchanged.isEmpty()) {
      team.initAgreed();
      ready = true;
    } else if (exchanged.size() < size() || answer == null) {
      return fail("its members made different numbers of exchanges");
    } else {
      answer.complete(exchanged);
    }
    return ready;
  }

  /** Names the hosts on which a round has failed, if there are others too. */
  private String failedHosts(List<byte[]> values) {
    Set<String> failed = new TreeSet<>();
    Set<String> others = new TreeSet<>();
    for (int member = 0; member < size(); member++) {
      boolean hasFailed = new WireReader(values.get(member)).getInt() == FAILED;
      (hasFailed ? failed : others).add(members.hostName(member));
    }
    others.removeAll(failed);
    return others.isEmpty()
        ? ""
        : ". It failed on %s, and not on %s".formatted(listed(failed), listed(others));
  }

  private static String listed(Set<String> hosts) {
    String first = hosts.stream().limit(MAX_HOSTS_NAMED).collect(Collectors.joining(", "));
    return hosts.size() > MAX_HOSTS_NAMED
        ? first + " and " + (hosts.size() - MAX_HOSTS_NAMED) + " more"
        : first;
  }

  private boolean fail(String reason) {
    failure = reason;
    close();
    return true;
  }

  void close() {
    TlTeam closing = team;
    team = TlTeam.LINKS_ONLY;
    Log.ifThrows(loaded.name() + " failed to close " + members.name(), closing::close);
  }

  @Override
  public CompletableFuture<List<byte[]>> exchange(byte[] value) {
    if (round != null || outcome != null) {
      throw new IllegalStateException("exchanges are made during init, one at a time");
    }
    begin(new WireWriter().put(EXCHANGE).put(value).toBytes());
    answer = new CompletableFuture<>();
    return answer;
  }

  @Override
  public boolean isLazy() {
    return lazy;
  }

  @Override
  public Optional<DeviceCall> device() {
    return Optional.ofNullable(device);
  }

  @Override
  public long id() {
    return members.id();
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
  public int worldRank(int teamRank) {
    return members.worldRank(teamRank);
  }
}
