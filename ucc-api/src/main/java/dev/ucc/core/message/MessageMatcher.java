package dev.ucc.core.message;

import dev.ucc.jit.NotInlined;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives: each with the oldest on the other side that fits. Sources are ranks
 * of the world.
 */
final class MessageMatcher {
  private final MatchQueue<Receive> receives = new MatchQueue<>(true);
  private final MatchQueue<Packet> messages = new MatchQueue<>(false);

  /** Gives a receive the oldest message that it wants, or else keeps it until one comes. */
  @NotInlined
  void post(Receive receive, int source, int tag) {
    Packet message = messages.find(source, tag);
    if (message == null) {
      receives.add(receive.entry, source, tag);
    } else if (receive.probing) {
      receive.match(message);
    } else {
      messages.remove(message.entry);
      deliver(message, receive);
    }
  }

  /** Withdraws a receive that nothing has matched. */
  void withdraw(Receive receive) {
    receives.remove(receive.entry);
  }

  /** Removes and returns the oldest receive that wants a message. Probes before it see it too. */
  @Nullable Receive take(Envelope message, int tag) {
    for (Receive receive; (receive = receives.find(message.source, tag)) != null; ) {
      receives.remove(receive.entry);
      if (!receive.probing) {
        return receive;
      }
      receive.match(message);
    }
    return null;
  }

  /** Keeps a message that no receive wants yet. Its body may still be on its way. */
  void keep(Packet message, int tag) {
    messages.add(message.entry, message.source, tag);
  }

  /** Takes a message from this rank itself. */
  void arrive(Packet message) {
    Receive receive = take(message, message.tag());
    if (receive == null) {
      keep(message, message.tag());
    } else {
      deliver(message, receive);
    }
  }

  private static void deliver(Packet message, Receive receive) {
    if (message.ownSend != null) {
      message.ownSend.finish();
    }
    if (receive.match(message)) {
      receive.hold(message);
    }
  }

  /** Returns the oldest waiting message that a receive would get, and leaves it here. */
  @Nullable Envelope peek(int source, int tag) {
    return messages.find(source, tag);
  }

  void clear() {
    receives.clear();
    messages.clear();
  }
}
