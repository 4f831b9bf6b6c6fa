package dev.ucc.core.message;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One team's end of all links. It exists as soon as a peer sends, perhaps before the team does. */
public final class Mailbox {
  /** Matches the users' messages from all peers. */
  final MessageMatcher matcher = new MessageMatcher();

  final PacketPool packets;
  final long window;
  private final long team;
  private final Map<FramedLink, Channel> ofUsers = new HashMap<>();
  private final Map<FramedLink, Channel> ofCollectives = new HashMap<>();
  private final List<Channel> all = new ArrayList<>();
  private Consumer<Channel> listener = _ -> {};
  private boolean closed;

  Mailbox(long team, long window, PacketPool packets) {
    this.team = team;
    this.window = window;
    this.packets = packets;
  }

  /** Returns the channel of the team's collectives over a link. */
  public Channel collectiveChannel(FramedLink connection) {
    return channel(connection, FrameHeader.COLLECTIVE);
  }

  /** Returns the channels of collectives that have been used. */
  public Collection<Channel> collectiveChannels() {
    return ofCollectives.values();
  }

  /** Returns a receive for {@link Channel#receive}, to use many times. */
  public Receive newReceive(Transfer.Owner owner) {
    return new Receive(owner, packets);
  }

  Channel channel(FramedLink connection, int use) {
    Map<FramedLink, Channel> known = use == 0 ? ofUsers : ofCollectives;
    Channel channel = known.get(connection);
    if (channel == null) {
      channel =
          new Channel(connection, use == 0 ? matcher : new MessageMatcher(), team, use, window);
      all.add(channel);
      known.put(connection, channel);
      if (closed) {
        channel.close();
      } else if (use == 0) {
        listener.accept(channel);
      }
    }
    return channel;
  }

  /** Sets who hears of each channel of users' messages, starting with those that exist. */
  void listen(Consumer<Channel> heard) {
    listener = heard;
    ofUsers.values().forEach(heard);
  }

  /** Has the context wait, when it closes, until what this team has written is read. */
  public void requireDelivery() {
    for (Channel channel : all) {
      channel.requireDelivery();
    }
  }

  /** Drops all transfers, and from now on all that arrives. This allocates nothing. */
  public void close() {
    closed = true;
    matcher.clear();
    for (int i = 0; i < all.size(); i++) {
      all.get(i).close();
    }
  }
}
