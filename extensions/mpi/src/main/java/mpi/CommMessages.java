package mpi;

import static mpi.MessageCall.Kind.RECEIVE;
import static mpi.MessageCall.Kind.SEND;
import static mpi.MessageCall.Kind.SYNCHRONOUS_SEND;

import dev.ucc.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** {@link Comm}'s messages between two ranks, and the packing of data for them. */
abstract class CommMessages extends CommBase {
  /** Sends a message. A small one need not wait for its receive. */
  public void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    MessageCall.of(this, "send", SEND, buf, count, type, dest, tag).send();
  }

  /** Starts {@link #send}. */
  public Request iSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(MessageCall.of(this, "iSend", SEND, buf, count, type, dest, tag).post());
  }

  /** Describes {@link #send}, to start many times. */
  public Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(MessageCall.of(this, "sendInit", SEND, buf, count, type, dest, tag));
  }

  /** Sends a message, and returns only once its receive has started. */
  public void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    MessageCall.of(this, "sSend", SYNCHRONOUS_SEND, buf, count, type, dest, tag).send();
  }

  /** Starts {@link #sSend}. */
  public Request isSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        MessageCall.of(this, "isSend", SYNCHRONOUS_SEND, buf, count, type, dest, tag).post());
  }

  /** Describes {@link #sSend}, to start many times. */
  public Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        MessageCall.of(this, "sSendInit", SYNCHRONOUS_SEND, buf, count, type, dest, tag));
  }

  /** Sends a message whose receive has been posted, as {@link #send} does. */
  public void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    MessageCall.of(this, "rSend", SEND, buf, count, type, dest, tag).send();
  }

  /** Starts {@link #rSend}. */
  public Request irSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(MessageCall.of(this, "irSend", SEND, buf, count, type, dest, tag).post());
  }

  /** Describes {@link #rSend}, to start many times. */
  public Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(MessageCall.of(this, "rSendInit", SEND, buf, count, type, dest, tag));
  }

  /** Receives the first matching message, which may be shorter than the count. */
  public Status recv(Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return MessageCall.of(this, "recv", RECEIVE, buf, count, type, source, tag).receive();
  }

  /** Starts {@link #recv}. */
  public Request iRecv(Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Request(
        MessageCall.of(this, "iRecv", RECEIVE, buf, count, type, source, tag).post());
  }

  /** Describes {@link #recv}, to start many times. */
  public Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return new Prequest(MessageCall.of(this, "recvInit", RECEIVE, buf, count, type, source, tag));
  }

  /** Sends and receives at once, so that ranks in a ring cannot block each other. */
  @NotInlined
  public Status sendRecv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    MessageCall send =
        MessageCall.of(this, "sendRecv", SEND, sendbuf, sendcount, sendtype, dest, sendtag);
    return MessageCall.of(this, "sendRecv", RECEIVE, recvbuf, recvcount, recvtype, source, recvtag)
        .receiveDuring(send, false);
  }

  /** As {@link #sendRecv}, with one buffer, in which what comes replaces what was sent. */
  public Status sendRecvReplace(
      Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
      throws MPIException {
    MessageCall send =
        MessageCall.of(this, "sendRecvReplace", SEND, buf, count, type, dest, sendtag);
    return MessageCall.of(this, "sendRecvReplace", RECEIVE, buf, count, type, source, recvtag)
        .receiveDuring(send, true);
  }

  /** Waits for a matching message, and describes it without receiving it. */
  public Status probe(int source, int tag) throws MPIException {
    try {
      Errors.source(team(), source, tag);
      return Status.of(team().probe(source, tag));
    } catch (MPIException | RuntimeException e) {
      throw raise("probe", e);
    }
  }

  /** As {@link #probe}, but returns null if no matching message has come. */
  public @Nullable Status iProbe(int source, int tag) throws MPIException {
    try {
      Errors.source(team(), source, tag);
      return team().tryProbe(source, tag).map(Status::of).orElse(null);
    } catch (MPIException | RuntimeException e) {
      throw raise("iProbe", e);
    }
  }

  /** Copies items to a position in an array of bytes, and returns the position after them. */
  public int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    try {
      team();
      Region items = Region.of(inbuf, incount, type, false);
      items.pack();
      MemorySegment room = room(outbuf, position, items).copyFrom(items.buffer().segment());
      return position + (int) room.byteSize();
    } catch (MPIException | RuntimeException e) {
      throw raise("pack", e);
    }
  }

  /** Copies items from a position in packed bytes, and returns the position after them. */
  public int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
      throws MPIException {
    try {
      team();
      Region items = Region.of(outbuf, outcount, type, true);
      MemorySegment filled = items.buffer().segment().copyFrom(room(inbuf, position, items));
      items.unpack();
      return position + (int) filled.byteSize();
    } catch (MPIException | RuntimeException e) {
      throw raise("unpack", e);
    }
  }

  /** Returns how many bytes {@link #pack} takes for some items. */
  public int packSize(int incount, Datatype type) throws MPIException {
    try {
      team();
      long itemBytes = Datatype.live(type).packedBytes();
      long most = Integer.MAX_VALUE / Math.max(itemBytes, 1);
      if (incount < 0 || incount > most) {
        throw new MPIException(
            MPI.ERR_COUNT, "the count is " + incount + "; it must be from 0 to " + most);
      }
      return (int) (incount * itemBytes);
    } catch (MPIException e) {
      throw raise("packSize", e);
    }
  }

  private static MemorySegment room(byte[] packed, int position, Region items) throws MPIException {
    int length = Errors.given(MPI.ERR_BUFFER, "array of packed bytes", packed).length;
    long bytes = items.buffer().byteSize();
    if (position < 0 || bytes > length - position) {
      throw new MPIException(
          position < 0 ? MPI.ERR_ARG : MPI.ERR_TRUNCATE,
          "%d bytes at position %d are outside this array of %d"
              .formatted(bytes, position, length));
    }
    return MemorySegment.ofArray(packed).asSlice(position, bytes);
  }
}
