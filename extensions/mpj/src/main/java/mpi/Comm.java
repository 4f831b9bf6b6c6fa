package mpi;

import dev.ucc.mpi.core.BufferOffset;
import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.MessageCall;
import dev.ucc.mpi.core.MessageCall.Kind;
import dev.ucc.mpi.core.MpiCommunicator;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.ObjectSlots;
import dev.ucc.mpi.core.PackedBytes;
import dev.ucc.mpi.core.Probes;
import dev.ucc.mpi.core.RepeatableCall;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that send each other messages. Any thread may call it.
 *
 * <p>A buffer is an array of the datatype's base type, and an offset counts its elements. For
 * {@link MPI#OBJECT} it is any array of serialisable objects, such as the rows of a matrix.
 */
public class Comm extends MpiCommunicator<MPIException> {
  Comm() {
    super(false);
  }

  @Override
  protected final MPIException translate(MpiError error) {
    return MPIException.of(error);
  }

  /** Returns the number of ranks, or 0 if this process is none of them. */
  public int Size() {
    return isOutside() ? 0 : team("Size").size();
  }

  /** Returns this rank's number, or {@link MPI#UNDEFINED} if this process is none of them. */
  public int Rank() {
    return isOutside() ? Values.UNDEFINED : team("Rank").rank();
  }

  private boolean isOutside() {
    return hasNoTeam() && MpiJob.isInitialized() && !MpiJob.isFinalized();
  }

  /** Returns whether this communicator has been freed, or never included this process. */
  public boolean Is_null() {
    return hasNoTeam();
  }

  /** Returns the ranks as a group. */
  public Group Group() {
    return new Group(attempt("Group", this::worldRanks));
  }

  /**
   * Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}.
   */
  public static int Compare(Comm comm1, Comm comm2) {
    int groups = Group.Compare(comm1.Group(), comm2.Group());
    return (groups == MPI.IDENT && !comm1.equals(comm2)) ? MPI.CONGRUENT : groups;
  }

  /** Makes this communicator null. Calls that have started on it still complete. */
  public void Free() {
    if (!isOutside()) {
      release("Free");
    }
  }

  /** Returns false, since there are no intercommunicators. */
  public boolean Test_inter() {
    return false;
  }

  /** Returns the value of {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
  public Object Attr_get(int keyval) {
    if (keyval == MPI.TAG_UB) {
      return Integer.MAX_VALUE;
    } else if (keyval == MPI.HOST || keyval == MPI.IO) {
      return keyval == MPI.HOST ? Values.PROC_NULL : Values.ANY;
    }
    throw new MPIException("Attr_get: the key " + keyval + " is none of TAG_UB, HOST and IO");
  }

  /** Returns {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
  public int Topo_test() {
    return Values.UNDEFINED;
  }

  /** Ends all ranks of the job, with the code as their exit status. It does not return. */
  public void Abort(int errorcode) {
    MPIException.run(() -> MpiJob.abort(errorcode));
  }

  /**
   * Returns a communicator of the same ranks, whose calls are independent. Every rank calls this.
   */
  @Override
  public Object clone() {
    return attempt("clone", () -> derive(blank(), team(), 0, 0));
  }

  /** Returns an unopened communicator with this one's topology. */
  Comm blank() {
    return new Intracomm();
  }

  /** Sends a message. A small one need not wait for its receive. */
  public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("Send", Kind.SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Send}. */
  public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return post(transfer("Isend", Kind.SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Describes {@link #Send}, to start many times. */
  public Prequest Send_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        transfer("Send_init", Kind.SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Sends a message, and returns only once its receive has started. */
  public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("Ssend", Kind.SYNCHRONOUS_SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Ssend}. */
  public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return post(
        transfer("Issend", Kind.SYNCHRONOUS_SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Describes {@link #Ssend}, to start many times. */
  public Prequest Ssend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        transfer("Ssend_init", Kind.SYNCHRONOUS_SEND, buf, offset, count, datatype, dest, tag),
        null);
  }

  /** Sends a copy of a message, and never waits for its receive. */
  public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("Bsend", Kind.BUFFERED_SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Bsend}. */
  public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return post(
        transfer("Ibsend", Kind.BUFFERED_SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Describes {@link #Bsend}, to start many times. */
  public Prequest Bsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        transfer("Bsend_init", Kind.BUFFERED_SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Sends a message whose receive has been posted, as {@link #Send} does. */
  public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    send("Rsend", Kind.SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Rsend}. */
  public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return post(transfer("Irsend", Kind.SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Describes {@link #Rsend}, to start many times. */
  public Prequest Rsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
    return new Prequest(
        transfer("Rsend_init", Kind.SEND, buf, offset, count, datatype, dest, tag), null);
  }

  /** Receives the first matching message, which may be shorter than the count. */
  public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    if (ObjectSlots.areHeldBy(datatype)) {
      return Irecv(buf, offset, count, datatype, source, tag).Wait();
    }
    return new Status(
        numbers("Recv", Kind.RECEIVE, buf, offset, count, datatype, source, tag).receive(),
        datatype);
  }

  /** Starts {@link #Recv}. */
  public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    return post(
        transfer("Irecv", Kind.RECEIVE, buf, offset, count, datatype, source, tag), datatype);
  }

  /** Describes {@link #Recv}, to start many times. */
  public Prequest Recv_init(
      Object buf, int offset, int count, Datatype datatype, int source, int tag) {
    return new Prequest(
        transfer("Recv_init", Kind.RECEIVE, buf, offset, count, datatype, source, tag), datatype);
  }

  /** Sends and receives at once, so that ranks in a ring cannot block each other. */
  public Status Sendrecv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    if (ObjectSlots.areHeldBy(sendtype) || ObjectSlots.areHeldBy(recvtype)) {
      Request send = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
      Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
      send.Wait();
      return status;
    }
    MessageCall<MPIException> send =
        numbers("Sendrecv", Kind.SEND, sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
    return new Status(
        numbers("Sendrecv", Kind.RECEIVE, recvbuf, recvoffset, recvcount, recvtype, source, recvtag)
            .receiveDuring(send, Objects.equals(sendbuf, recvbuf)),
        recvtype);
  }

  /** As {@link #Sendrecv}, with one buffer, in which what comes replaces what was sent. */
  public Status Sendrecv_replace(
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  /** Waits for a matching message, and describes it without receiving it. */
  public Status Probe(int source, int tag) {
    return Objects.requireNonNull(probe("Probe", source, tag, true));
  }

  /** As {@link #Probe}, but returns null if none has come. */
  public @Nullable Status Iprobe(int source, int tag) {
    return probe("Iprobe", source, tag, false);
  }

  private @Nullable Status probe(String call, int source, int tag, boolean waits) {
    Completion found = Probes.find(this, call, Values.coreRank(source), Values.coreTag(tag), waits);
    return found == null ? null : new Status(found, null);
  }

  /** Copies numbers to a position in an array of bytes, and returns the position after them. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position) {
    return attempt(
        "Pack",
        () ->
            PackedBytes.pack(BufferOffset.of(inbuf, offset), incount, datatype, outbuf, position));
  }

  /** Copies numbers from a position in packed bytes, and returns the position after them. */
  public int Unpack(
      byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
    return attempt(
        "Unpack",
        () ->
            PackedBytes.unpack(
                inbuf, position, BufferOffset.of(outbuf, offset), outcount, datatype));
  }

  /** Returns how many bytes {@link #Pack} takes for some items. */
  public int Pack_size(int incount, Datatype datatype) {
    return attempt("Pack_size", () -> PackedBytes.size(incount, datatype));
  }

  private void send(
      String call, Kind kind, Object buf, int offset, int count, Datatype type, int dest, int tag) {
    if (ObjectSlots.areHeldBy(type)) {
      post(transfer(call, kind, buf, offset, count, type, dest, tag), null).Wait();
    } else {
      numbers(call, kind, buf, offset, count, type, dest, tag).send();
    }
  }

  private MessageCall<MPIException> numbers(
      String call, Kind kind, Object buf, int offset, int count, Datatype type, int peer, int tag) {
    return MessageCall.of(
        this,
        call,
        kind,
        BufferOffset.of(buf, offset),
        count,
        type,
        Values.coreRank(peer),
        Values.coreTag(tag));
  }

  private RepeatableCall transfer(
      String call, Kind kind, Object buf, int offset, int count, Datatype type, int peer, int tag) {
    if (!ObjectSlots.areHeldBy(type)) {
      return numbers(call, kind, buf, offset, count, type, peer, tag);
    }
    team(call);
    return MPI.objectMessages()
        .transfer(
            this,
            call,
            kind,
            BufferOffset.of(buf, offset),
            count,
            type,
            Values.coreRank(peer),
            Values.coreTag(tag));
  }

  private static Request post(RepeatableCall transfer, @Nullable Datatype received) {
    try {
      return new Request(transfer.start(), null, received);
    } catch (RuntimeException e) {
      throw MPIException.of(transfer.handle(e));
    }
  }
}
