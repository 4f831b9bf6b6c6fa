package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** A checked send or receive, to run, to post, or to post many times. It raises its own errors. */
public final class MessageCall<E extends Exception> implements RepeatableCall {

  public enum Kind {
    SEND,
    BUFFERED_SEND,
    SYNCHRONOUS_SEND,
    RECEIVE
  }

  private final MpiCommunicator<E> comm;
  private final CommTeam traffic;
  private final String call;
  private final Kind kind;
  private final Region region;
  private final int peer;
  private final int tag;

  private MessageCall(
      MpiCommunicator<E> comm,
      CommTeam traffic,
      String call,
      Kind kind,
      Region region,
      int peer,
      int tag) {
    this.comm = comm;
    this.traffic = traffic;
    this.call = call;
    this.kind = kind;
    this.region = region;
    this.peer = peer;
    this.tag = tag;
  }

  public static <E extends Exception> MessageCall<E> of(
      MpiCommunicator<E> comm,
      String call,
      Kind kind,
      @Nullable Object buf,
      int count,
      MpiType type,
      int peer,
      int tag)
      throws E {
    try {
      CommTeam traffic = comm.traffic();
      if (kind == Kind.RECEIVE) {
        Errors.source(traffic.team(), peer, tag);
      } else {
        Errors.destination(traffic.team(), peer, tag);
      }
      int used = peer == Team.NO_RANK ? Math.min(count, 0) : count;
      Region region = Region.of(buf, used, type, kind == Kind.RECEIVE);
      return new MessageCall<>(comm, traffic, call, kind, region, peer, tag);
    } catch (RuntimeException e) {
      throw comm.raise(call, e);
    }
  }

  public void send() throws E {
    try {
      if (kind == Kind.SEND) {
        traffic.team().send(packed(), peer, tag);
      } else if (kind == Kind.BUFFERED_SEND) {
        var _ = start();
      } else {
        traffic.team().sendSynchronous(packed(), peer, tag);
      }
    } catch (RuntimeException e) {
      throw raise(e);
    }
  }

  public Completion receive() throws E {
    try {
      return landed(traffic.team().receive(region.buffer(), peer, tag));
    } catch (RuntimeException e) {
      throw raise(failure(e, region));
    }
  }

  /** Receives while a send runs, from a copy of its data if this receive replaces them. */
  public Completion receiveDuring(MessageCall<E> send, boolean replacing) throws E {
    try {
      Buffer sent = replacing ? OwnBlock.copyOf(send.packed()) : send.packed();
      return landed(
          traffic.team().sendReceive(sent, send.peer, send.tag, region.buffer(), peer, tag));
    } catch (RuntimeException e) {
      throw raise(failure(e, region));
    }
  }

  public PostedCall post() throws E {
    try {
      return start();
    } catch (RuntimeException e) {
      throw raise(e);
    }
  }

  @Override
  public PostedCall start() {
    Team team = traffic.team();
    return switch (kind) {
      case SEND -> PostedCall.of(comm, traffic, team.postSend(packed(), peer, tag), null, 0);
      case BUFFERED_SEND ->
          PostedCall.buffered(comm, traffic, team.postSend(OwnBlock.copyOf(packed()), peer, tag));
      case SYNCHRONOUS_SEND ->
          PostedCall.of(comm, traffic, team.postSendSynchronous(packed(), peer, tag), null, 0);
      case RECEIVE ->
          PostedCall.ofReceive(comm, traffic, team.postReceive(region.buffer(), peer, tag), region);
    };
  }

  @Override
  public MpiError handle(RuntimeException thrown) {
    return comm.handle(call, thrown);
  }

  private E raise(RuntimeException thrown) {
    return comm.raise(call, thrown);
  }

  /** Returns a failed receive's error. As in MPI, the buffer keeps the start of a long message. */
  static MpiError failure(RuntimeException thrown, @Nullable Region region) {
    if (thrown instanceof MessageTruncatedException && region != null) {
      region.unpack();
    }
    int errorClass =
        switch (thrown) {
          case MpiError known -> known.getErrorClass();
          case MessageTruncatedException _ -> MpiError.ERR_TRUNCATE;
          case CollectiveMismatchException _ -> MpiError.ERR_TYPE;
          case IllegalArgumentException _ -> MpiError.ERR_BUFFER;
          default -> MpiError.ERR_OTHER;
        };
    return new MpiError(errorClass, String.valueOf(thrown.getMessage()), thrown);
  }

  private Buffer packed() {
    return OwnBlock.packed(region);
  }

  private Completion landed(dev.ucc.Status message) {
    region.unpack(message.bytes());
    return Completion.of(message);
  }
}
