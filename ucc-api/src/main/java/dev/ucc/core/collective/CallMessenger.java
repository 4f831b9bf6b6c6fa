package dev.ucc.core.collective;

import dev.ucc.algorithm.schedule.Messenger;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.Channel;
import dev.ucc.core.message.Envelope;
import dev.ucc.core.message.FramedLink;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Mailbox;
import dev.ucc.core.message.Receive;
import dev.ucc.core.message.Send;
import dev.ucc.core.message.Transfer;
import dev.ucc.jit.NotInlined;
import dev.ucc.spi.TlTask;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries a shared algorithm's messages over one transport's links, or each pair's best. */
final class CallMessenger implements Messenger {
  private final LinkTable network;
  private final Mailbox mailbox;
  private final Members members;
  private final @Nullable LoadedTransport preferred;
  private final @Nullable Channel[] channels;
  private final BitSet unreached = new BitSet();
  private Exchange[] exchanges = new Exchange[0];
  private int started;
  private int unfinished;
  private @Nullable Call call;

  CallMessenger(
      LinkTable network, Mailbox mailbox, Members members, @Nullable LoadedTransport preferred) {
    this.network = network;
    this.mailbox = mailbox;
    this.members = members;
    this.preferred = preferred;
    channels = new Channel[members.size()];
  }

  void serve(Call served) {
    call = served;
  }

  private Call call() {
    return Objects.requireNonNull(call);
  }

  /** Returns the members that the running call waits for. */
  List<Integer> awaitedRanks() {
    BitSet ranks = (BitSet) unreached.clone();
    for (int i = 0; i < started; i++) {
      if (exchanges[i].unfinished != null) {
        ranks.set(exchanges[i].peer);
      }
    }
    return ranks.stream().boxed().toList();
  }

  @Override
  public boolean reach(int peer) {
    return channels[peer] != null || connect(peer);
  }

  private boolean connect(int peer) {
    FramedLink connection = network.route(members.worldRank(peer), preferred);
    unreached.set(peer, connection == null);
    if (connection != null) {
      channels[peer] = mailbox.collectiveChannel(connection);
      call().activity++;
    }
    return connection != null;
  }

  @Override
  @NotInlined
  public void send(int peer, MemorySegment memory, long offset, long bytes, long blockBytes) {
    Channel channel = Objects.requireNonNull(channels[peer]);
    SignedCall signed = call().arguments;
    long word0 = signed.signature(0);
    if (!channel.trySend(
        memory, offset, bytes, word0, signed.word1, signed.agreedCount, blockBytes)) {
      Exchange exchange = next(peer, blockBytes);
      exchange.unfinished = exchange.send;
      channel.send(
          exchange
              .send
              .of(memory, offset, bytes)
              .labelled(word0, signed.word1, signed.agreedCount, blockBytes));
    }
  }

  @Override
  @NotInlined
  public void receive(int peer, MemorySegment memory, long offset, long bytes, long blockBytes) {
    Exchange exchange = next(peer, blockBytes);
    exchange.unfinished = exchange.receive;
    Objects.requireNonNull(channels[peer])
        .receive(exchange.receive.of(memory, offset, bytes, call().isConfined()));
  }

  private Exchange next(int peer, long blockBytes) {
    if (started == exchanges.length) {
      grow();
    }
    Exchange exchange = exchanges[started++];
    exchange.peer = peer;
    exchange.blockBytes = blockBytes;
    unfinished++;
    return exchange;
  }

  private void grow() {
    Exchange[] more = Arrays.copyOf(exchanges, 2 * started + 2);
    for (int i = started; i < more.length; i++) {
      more[i] = new Exchange();
    }
    exchanges = more;
  }

  @Override
  @NotInlined
  public int progress() {
    int work = 0;
    boolean first = true;
    for (int i = 0; i != started && unfinished != 0; i++) {
      Transfer transfer = exchanges[i].unfinished;
      if (transfer != null) {
        work += transfer.resume() + Objects.requireNonNull(channels[exchanges[i].peer]).poll(first);
        first = false;
      }
    }
    if (unfinished != 0) {
      return work > 0 ? TlTask.WORKED : TlTask.IDLE;
    }
    started = 0;
    return TlTask.DONE;
  }

  /** One message of the running step, in either direction. */
  private final class Exchange implements Transfer.Owner {
    final Send send = new Send(this);
    final Receive receive = mailbox.newReceive(this);
    @Nullable Transfer unfinished;
    int peer;
    long blockBytes;

    @Override
    public boolean mayTouch() {
      return call().mayTouch();
    }

    @Override
    public long accept(Receive matching, Envelope message) {
      call().arguments.checkSignature(peer, message.label0(), message.label1(), message.label2());
      call().arguments.checkLength(peer, message.length(), blockBytes);
      return matching.bytes();
    }

    @Override
    public void moved() {
      call().activity++;
    }

    @Override
    public void finished() {
      unfinished = null;
      CallMessenger.this.unfinished--;
      call().activity++;
    }

    @Override
    public void broke(Throwable cause) {
      mailbox.close();
      call().fault = call().fault == null ? cause : call().fault;
    }
  }
}
