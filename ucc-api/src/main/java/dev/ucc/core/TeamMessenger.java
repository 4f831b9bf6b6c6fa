package dev.ucc.core;

import dev.ucc.algorithm.Messenger;
import dev.ucc.core.link.Carrier;
import dev.ucc.core.link.Connection;
import dev.ucc.core.link.Network;
import dev.ucc.core.link.Stream;
import dev.ucc.core.link.Transfer;
import dev.ucc.spi.TlTask;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Carries a shared algorithm's messages over one transport's links, or each pair's best. */
final class TeamMessenger implements Messenger, Transfer.Owner {
  private final Network network;
  private final Members members;
  private final @Nullable Carrier preferred;
  private final @Nullable Stream[] streams;
  private final List<Transfer> transfers = new ArrayList<>();
  private final SortedSet<Integer> unreached = new TreeSet<>();
  private int started;
  private int unfinished;
  private @Nullable Call call;

  TeamMessenger(Network network, Members members, @Nullable Carrier preferred) {
    this.network = network;
    this.members = members;
    this.preferred = preferred;
    streams = new Stream[members.size()];
  }

  void serve(@Nullable Call served) {
    call = served;
  }

  private Call call() {
    return Objects.requireNonNull(call);
  }

  /** Returns the members that the running call waits for. */
  List<Integer> awaitedRanks() {
    SortedSet<Integer> ranks = new TreeSet<>(unreached);
    for (Transfer transfer : transfers.subList(0, started)) {
      if (!transfer.isDone()) {
        ranks.add(transfer.rank());
      }
    }
    return List.copyOf(ranks);
  }

  @Override
  public boolean reach(int peer) {
    if (streams[peer] != null) {
      return true;
    }
    Connection connection = network.route(members.worldRank(peer), preferred);
    if (connection == null) {
      unreached.add(peer);
      return false;
    }
    unreached.remove(peer);
    streams[peer] = network.port(members.id()).stream(connection, Stream.COLLECTIVES);
    call().markActive();
    return true;
  }

  @Override
  public void send(int peer, MemorySegment memory, long offset, long bytes, long blockBytes) {
    Objects.requireNonNull(streams[peer]).send(next().of(peer, memory, offset, bytes, blockBytes));
  }

  @Override
  public void receive(int peer, MemorySegment memory, long offset, long bytes, long blockBytes) {
    Objects.requireNonNull(streams[peer])
        .receive(next().of(peer, memory, offset, bytes, blockBytes));
  }

  private Transfer next() {
    if (started == transfers.size()) {
      transfers.add(new Transfer(this));
    }
    unfinished++;
    return transfers.get(started++);
  }

  @Override
  public int progress() {
    int work = 0;
    boolean first = true;
    for (int i = 0; i < started && unfinished > 0; i++) {
      Transfer transfer = transfers.get(i);
      if (!transfer.isDone()) {
        work += transfer.poll(first);
        first = false;
      }
    }
    if (unfinished > 0) {
      return work > 0 ? TlTask.WORKED : TlTask.IDLE;
    }
    started = 0;
    network.progress(false); // Credit that is due would otherwise wake the background thread.
    return TlTask.DONE;
  }

  @Override
  public boolean mayTouch() {
    return call().mayTouch();
  }

  @Override
  public long signature(int word) {
    return call().signature(word);
  }

  @Override
  public void check(Transfer receive, long word0, long word1, long word2, long blockBytes) {
    call().checkSignature(receive.rank(), word0, word1, word2);
    call().checkLength(receive.rank(), blockBytes, receive.blockBytes());
  }

  @Override
  public void moved(Transfer transfer) {
    unfinished -= transfer.isDone() ? 1 : 0;
    call().markActive();
  }

  @Override
  public void broke(RuntimeException cause) {
    call().broke(cause);
  }
}
