package dev.ucc.mpi.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Received;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Looks for messages, and takes those that a matched probe finds. */
public final class Probes {
  private Probes() {}

  /** Describes a matching message. If it does not wait, the result is null while there is none. */
  public static <E extends Exception> @Nullable Completion find(
      MpiCommunicator<E> comm, String call, int source, int tag, boolean waits) throws E {
    try {
      Team team = comm.team();
      Errors.source(team, source, tag);
      dev.ucc.Status found =
          waits ? team.probe(source, tag) : team.tryProbe(source, tag).orElse(null);
      return found == null ? null : Completion.of(found);
    } catch (RuntimeException e) {
      throw comm.raise(call, e);
    }
  }

  /** As {@link #find}, but receives the message, so that no other call can. */
  public static <E extends Exception> @Nullable Received<byte[]> take(
      MpiCommunicator<E> comm, String call, int source, int tag, boolean waits) throws E {
    try {
      Team team = comm.team();
      Errors.source(team, source, tag);
      return waits
          ? team.receiveBytes(source, tag)
          : team.tryReceiveBytes(source, tag).orElse(null);
    } catch (RuntimeException e) {
      throw comm.raise(call, e);
    }
  }

  public static Completion describe(Received<byte[]> message) {
    return Completion.of(message.source(), message.tag(), message.value().length);
  }

  /** Puts a message that {@link #take} has returned in a program's buffer. */
  public static <E extends Exception> Completion deliver(
      MpiCommunicator<E> comm,
      String call,
      Received<byte[]> message,
      @Nullable Object buf,
      int count,
      MpiType type)
      throws E {
    try {
      Region region = Region.of(buf, message.source() == Team.NO_RANK ? 0 : count, type, true);
      int bytes = (int) Math.min(message.value().length, region.buffer().byteSize());
      MemorySegment.copy(message.value(), 0, region.buffer().segment(), JAVA_BYTE, 0, bytes);
      region.unpack(bytes);
      if (bytes < message.value().length) {
        throw new MpiError(
            MpiError.ERR_TRUNCATE,
            "the message has %d bytes, but the buffer takes %d"
                .formatted(message.value().length, bytes));
      }
      return describe(message);
    } catch (RuntimeException e) {
      throw comm.raise(call, e);
    }
  }
}
