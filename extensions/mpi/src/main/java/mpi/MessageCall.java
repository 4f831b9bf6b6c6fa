package mpi;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** A checked send or receive, to run, to post, or to post many times. It raises its own errors. */
record MessageCall(
    Comm comm, CommTeam traffic, String call, Kind kind, Region region, int peer, int tag) {

  enum Kind {
    SEND,
    SYNCHRONOUS_SEND,
    RECEIVE
  }

  static MessageCall of(
      Comm comm,
      String call,
      Kind kind,
      @Nullable Object buf,
      int count,
      Datatype type,
      int peer,
      int tag)
      throws MPIException {
    try {
      CommTeam traffic = comm.traffic();
      if (kind == Kind.RECEIVE) {
        Errors.source(traffic.team(), peer, tag);
      } else {
        Errors.destination(traffic.team(), peer, tag);
      }
      int used = peer == MPI.PROC_NULL ? Math.min(count, 0) : count;
      Region region = Region.of(buf, used, type, kind == Kind.RECEIVE);
      return new MessageCall(comm, traffic, call, kind, region, peer, tag);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise(call, e);
    }
  }

  void send() throws MPIException {
    try {
      if (kind == Kind.SEND) {
        traffic.team().send(packed(), peer, tag);
      } else {
        traffic.team().sendSynchronous(packed(), peer, tag);
      }
    } catch (RuntimeException e) {
      throw raise(e);
    }
  }

  Status receive() throws MPIException {
    try {
      return landed(traffic.team().receive(region.buffer(), peer, tag));
    } catch (RuntimeException e) {
      throw raise(failure(e, region));
    }
  }

  /** Receives while a send runs, from a copy of its data if this receive replaces them. */
  Status receiveDuring(MessageCall send, boolean replacing) throws MPIException {
    try {
      Buffer sent = replacing ? OwnBlock.copyOf(send.packed()) : send.packed();
      return landed(
          traffic.team().sendReceive(sent, send.peer, send.tag, region.buffer(), peer, tag));
    } catch (RuntimeException e) {
      throw raise(failure(e, region));
    }
  }

  PostedCall post() throws MPIException {
    Team team = traffic.team();
    try {
      return switch (kind) {
        case SEND -> PostedCall.of(comm, traffic, team.postSend(packed(), peer, tag), null, 0);
        case SYNCHRONOUS_SEND ->
            PostedCall.of(comm, traffic, team.postSendSynchronous(packed(), peer, tag), null, 0);
        case RECEIVE ->
            PostedCall.ofReceive(
                comm, traffic, team.postReceive(region.buffer(), peer, tag), region);
      };
    } catch (RuntimeException e) {
      throw raise(e);
    }
  }

  MPIException raise(Exception thrown) {
    return comm.raise(call, thrown);
  }

  /** Returns a failed receive's error. As in MPI, the buffer keeps the start of a long message. */
  static MPIException failure(RuntimeException thrown, @Nullable Region region) {
    if (thrown instanceof MessageTruncatedException && region != null) {
      region.unpack();
    }
    int errorClass =
        switch (thrown) {
          case MessageTruncatedException _ -> MPI.ERR_TRUNCATE;
          case CollectiveMismatchException _ -> MPI.ERR_TYPE;
          case IllegalArgumentException _ -> MPI.ERR_BUFFER;
          default -> MPI.ERR_OTHER;
        };
    return new MPIException(errorClass, String.valueOf(thrown.getMessage()), thrown);
  }

  private Buffer packed() {
    return OwnBlock.packed(region);
  }

  private Status landed(dev.ucc.Status message) {
    region.unpack(message.bytes());
    return Status.of(message);
  }
}
