package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.mpi.core.MessageCall.Kind;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends objects, whose serialised length no receive can know beforehand, as two messages.
 *
 * <p>A header goes on the communicator, where it matches as any message does. It holds the body's
 * tag and length, and then one byte for each object, so that a probe can count them. The body goes
 * on a team that no program sees.
 */
public final class ObjectMessages {
  /** A header's bytes beyond its number of objects. */
  public static final int HEADER_BYTES = 12;

  /** Tells a header from a program's own bytes. */
  static final int MARK = 0x4F42_4A31;

  private final CommTeam bodies;
  private final AtomicInteger sent = new AtomicInteger();

  /** Every rank makes one, when the job begins. */
  public ObjectMessages() {
    Team world = MpiJob.context().world();
    bodies =
        MpiJob.adopt(world.subteam(IntStream.range(0, world.size()).toArray()).named("objects"));
  }

  /**
   * Checks a send or a receive. A send serialises what its array holds each time that it starts.
   */
  public <E extends Exception> RepeatableCall transfer(
      MpiCommunicator<E> comm,
      String call,
      Kind kind,
      @Nullable Object buf,
      int count,
      MpiType type,
      int peer,
      int tag)
      throws E {
    ObjectSlots slots =
        comm.attempt(
            call,
            () -> {
              if (kind == Kind.RECEIVE) {
                Errors.source(comm.team(), peer, tag);
              } else {
                Errors.destination(comm.team(), peer, tag);
              }
              return ObjectSlots.of(buf, 0, peer == Team.NO_RANK ? 0 : count, type);
            });
    return new RepeatableCall() {
      @Override
      public PostedCall start() {
        CommTeam traffic = comm.traffic();
        if (peer == Team.NO_RANK) {
          return PostedCall.ended(comm, Completion.of(peer, tag, 0));
        }
        return kind == Kind.RECEIVE
            ? PostedCall.ofReceive(
                comm,
                traffic,
                ObjectReceive.post(traffic.team(), bodies.team(), slots, peer, tag),
                null)
            : send(comm, kind, slots, peer, tag);
      }

      @Override
      public MpiError handle(RuntimeException thrown) {
        return comm.handle(call, thrown);
      }
    };
  }

  /** A synchronous body is matched only after its header, so the body stands for both. */
  private PostedCall send(
      MpiCommunicator<?> comm, Kind kind, ObjectSlots slots, int peer, int tag) {
    CommTeam traffic = comm.traffic();
    Buffer body = Buffer.of(slots.encode());
    int bodyTag = sent.getAndIncrement() & Integer.MAX_VALUE;
    byte[] header = new byte[HEADER_BYTES + slots.size()];
    ByteBuffer.wrap(header).putInt(MARK).putInt(bodyTag).putInt((int) body.count());
    int worldPeer = traffic.team().worldRank(peer);
    Request posted =
        kind == Kind.SYNCHRONOUS_SEND
            ? bodies.team().postSendSynchronous(body, worldPeer, bodyTag)
            : bodies.team().postSend(body, worldPeer, bodyTag);
    var _ =
        PostedCall.of(
            comm, traffic, traffic.team().postSend(Buffer.of(header), peer, tag), null, 0);
    return kind == Kind.BUFFERED_SEND
        ? PostedCall.buffered(comm, bodies, posted)
        : PostedCall.of(comm, bodies, posted, null, 0);
  }
}
