package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.QuorumMessage;
import java.util.ArrayDeque;
import java.util.Queue;

/** A connection whose frames arrive in order, late, or from some point on not at all. */
final class SimulatedConnection {
  /** One direction. Its reader sees the end after the frames that were not lost. */
  static final class Pipe implements MessageChannel {
    final Queue<byte[]> frames = new ArrayDeque<>();
    boolean ended;
    boolean abandoned;

    /** Whether frames vanish with no sign to either end. */
    boolean silent;

    private Pipe reverse;

    @Override
    public void send(QuorumMessage message) {
      if (!ended && !silent) {
        frames.add(QuorumCodec.encode(message));
      }
    }

    @Override
    public void close() {
      ended = true;
      reverse.abandoned = true;
    }

    /** Ends the pipe and loses all but its first frames. */
    void cut(int kept) {
      ended = true;
      var first = frames.stream().limit(kept).toList();
      frames.clear();
      frames.addAll(first);
    }
  }

  final Pipe up = new Pipe();
  final Pipe down = new Pipe();

  SimulatedConnection() {
    up.reverse = down;
    down.reverse = up;
  }
}
