package mpi;

import static mpi.CallMode.BLOCKING;
import static mpi.CallMode.POSTED;
import static mpi.MessageCall.Kind.RECEIVE;
import static mpi.MessageCall.Kind.SEND;
import static mpi.MessageCall.Kind.SYNCHRONOUS_SEND;

import dev.ucc.Team;
import dev.ucc.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that send each other messages and run collectives together. Any thread may call it.
 *
 * <p>A buffer is a primitive array or an NIO buffer, whose position and limit are ignored. Counts
 * are for each rank. An error ends the job, or under {@link MPI#ERRORS_RETURN} is thrown.
 */
public abstract class Comm implements Freeable, Cloneable {
  /** The most that a team takes. */
  private static final int MAX_NAME_CHARS = 100;

  /** For {@link Intracomm#splitType}: the ranks that can share memory. */
  public static final int TYPE_SHARED = 0;

  /** In place of a buffer: this rank's block is where the call's other buffer has it. */
  static final Object IN_PLACE = new Object();

  volatile String name = "";
  private volatile Errhandler handler = Errhandler.FATAL;
  private volatile @Nullable CommTeam traffic;

  Comm() {}

  /** Sets up a new communicator, which stays null if it gets no team. */
  final void open(@Nullable CommTeam opened, Errhandler errhandler, String givenName) {
    handler = errhandler;
    name = givenName;
    traffic = opened;
  }

  /** Returns whether this communicator has been freed, or never included this rank. */
  public boolean isNull() {
    CommTeam known = traffic;
    return known == null || known.isForbidden();
  }

  /** Sets what an error does, here and on the communicators that are later made from this one. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    try {
      team();
      handler = Errors.given(MPI.ERR_ARG, "handler", errhandler);
    } catch (MPIException e) {
      throw raise("setErrhandler", e);
    }
  }

  /** Returns what an error does. */
  public Errhandler getErrhandler() throws MPIException {
    team("getErrhandler");
    return handler;
  }

  final Errhandler handler() {
    return handler;
  }

  final CommTeam traffic() throws MPIException {
    CommTeam known = traffic;
    if (known == null || known.isForbidden()) {
      MpiJob.check();
      throw new MPIException(MPI.ERR_COMM, "the communicator is null, or has been freed");
    }
    return known;
  }

  /** Returns the team, or throws an error for the caller to {@link #raise}. */
  final Team team() throws MPIException {
    return traffic().team();
  }

  /** Returns the team, or raises an error. */
  final Team team(String call) throws MPIException {
    try {
      return team();
    } catch (MPIException e) {
      throw raise(call, e);
    }
  }

  final boolean isAt(int rank) {
    CommTeam known = traffic;
    return known != null && known.team().rank() == rank;
  }

  /** Hands what has gone wrong to the handler, and returns the exception to throw if it returns. */
  final MPIException raise(String call, Exception thrown) {
    MPIException error = Errors.describe(call, thrown);
    return isNull() && handler.isFatal() ? MpiJob.raise(error) : MpiJob.raise(error, handler);
  }

  /** Returns this rank's number, from 0. */
  public final int getRank() throws MPIException {
    return team("getRank").rank();
  }

  /** Returns the number of ranks. */
  public final int getSize() throws MPIException {
    return team("getSize").size();
  }

  /** Returns the ranks as a group. */
  public final Group getGroup() throws MPIException {
    team("getGroup");
    return Group.of(worldRanks());
  }

  /** Returns a communicator of the same ranks, whose calls are independent of this one's. */
  public abstract Comm dup() throws MPIException;

  /** As {@link #dup}. No hint changes anything. */
  public abstract Comm dupWithInfo(@Nullable Info info) throws MPIException;

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Comm clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Makes this communicator null. Calls that have started on it still complete. */
  @Override
  public final void free() throws MPIException {
    try {
      CommTeam traffic = traffic();
      if (equals(MpiJob.WORLD) || equals(MpiJob.SELF)) {
        throw new MPIException(MPI.ERR_COMM, "COMM_WORLD and COMM_SELF last until Finalize");
      }
      traffic.forbid();
      MpiJob.closeFreed();
    } catch (MPIException | RuntimeException e) {
      throw raise("free", e);
    }
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or else unequal. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    try {
      int[] first = Errors.given(MPI.ERR_COMM, "communicator", comm1).worldRanks();
      int[] second = Errors.given(MPI.ERR_COMM, "communicator", comm2).worldRanks();
      if (Arrays.equals(first, second)) {
        return comm1.equals(comm2) ? MPI.IDENT : MPI.CONGRUENT;
      }
      Arrays.sort(first);
      Arrays.sort(second);
      return Arrays.equals(first, second) ? MPI.SIMILAR : MPI.UNEQUAL;
    } catch (MPIException e) {
      throw MpiJob.raise(Errors.describe("compare", e));
    }
  }

  /** Returns false, since there are no intercommunicators. */
  public final boolean isInter() throws MPIException {
    team("isInter");
    return false;
  }

  /** Returns {@link MPI#CART} or {@link MPI#UNDEFINED}. */
  public final int getTopology() throws MPIException {
    team("getTopology");
    return this instanceof CartComm ? MPI.CART : MPI.UNDEFINED;
  }

  /** Names the communicator, on this rank. */
  public final void setName(String name) throws MPIException {
    try {
      Team own = team();
      this.name = Errors.given(MPI.ERR_ARG, "name", name);
      if (!name.isBlank()) {
        own.named(name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)));
      }
    } catch (MPIException e) {
      throw raise("setName", e);
    }
  }

  /** Returns the name, which is empty for a new communicator. */
  public final String getName() throws MPIException {
    team("getName");
    return name;
  }

  /** Ends all ranks of the job, with the code as their exit status. It does not return. */
  public final void abort(int errorcode) throws MPIException {
    MpiJob.ending().abort(errorcode);
  }

  /** Combines two buffers on this rank: {@code inOutBuf} becomes {@code inBuf op inOutBuf}. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.local(inBuf, inOutBuf, count, type, op);
  }

  final int[] worldRanks() throws MPIException {
    Team team = team();
    return IntStream.range(0, team.size()).map(team::worldRank).toArray();
  }

  /** As {@link #derive(Comm, Team, int, int)} from this communicator's team, raising its errors. */
  final <T extends Comm> T derive(String call, T child, int colour, int key) throws MPIException {
    try {
      return derive(child, team(), colour, key);
    } catch (MPIException | RuntimeException e) {
      throw raise(call, e);
    }
  }

  /** Splits a team, and opens the child on this rank's part unless the colour is undefined. */
  final <T extends Comm> T derive(T child, Team whole, int colour, int key) throws MPIException {
    Team part = whole.split(colour, key);
    if (colour != MPI.UNDEFINED) {
      return adopt(child, part);
    }
    part.close();
    return adopt(child, null);
  }

  /** Gives a new communicator this one's handler, and its team if it has one. */
  final <T extends Comm> T adopt(T child, @Nullable Team team) throws MPIException {
    child.open(team == null ? null : MpiJob.adopt(team), handler(), "");
    return child;
  }

  // Messages between two ranks, and packing.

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

  // The barrier, and collectives that move data to or from a root.

  /** Returns once every rank has called it. */
  public void barrier() throws MPIException {
    RootedCalls.barrier(this, BLOCKING);
  }

  /** Starts the {@code barrier} of the same arguments. */
  public Request iBarrier() throws MPIException {
    return RootedCalls.barrier(this, POSTED);
  }

  /** Copies the root's items to every other rank. */
  public void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.bcast(this, BLOCKING, buf, count, type, root);
  }

  /** Starts the {@code bcast} of the same arguments. */
  public Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return RootedCalls.bcast(this, POSTED, buf, count, type, root);
  }

  /** Joins all ranks' items at the root, in rank order. */
  public void gather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.gather(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts the {@code gather} of the same arguments. */
  public Request iGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return RootedCalls.gather(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Gathers in place at the root. The other ranks send from the buffer. */
  public void gather(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.gather(
        this, BLOCKING, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root);
  }

  /** Starts the {@code gather} of the same arguments. */
  public Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return RootedCalls.gather(
        this, POSTED, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root);
  }

  /** Gathers blocks whose counts and displacements only the root gives. */
  public void gatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.gatherv(
        this,
        BLOCKING,
        sendbuf,
        sendcount,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype,
        root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return RootedCalls.gatherv(
        this,
        POSTED,
        sendbuf,
        sendcount,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype,
        root);
  }

  /** The root's part of a {@code gatherv} in place. */
  public void gatherv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    RootedCalls.gatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return RootedCalls.gatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type, root);
  }

  /** The part in a {@code gatherv} of a rank that is not the root. */
  public void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.gatherv(this, BLOCKING, buf, count, type, null, null, null, null, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return RootedCalls.gatherv(this, POSTED, buf, count, type, null, null, null, null, root);
  }

  /** Gives each rank its block of the root's items. */
  public void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.scatter(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts the {@code scatter} of the same arguments. */
  public Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return RootedCalls.scatter(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Scatters in place at the root. The other ranks receive into the buffer. */
  public void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.scatter(
        this, BLOCKING, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root);
  }

  /** Starts the {@code scatter} of the same arguments. */
  public Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return RootedCalls.scatter(
        this, POSTED, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root);
  }

  /** Scatters blocks whose counts and displacements only the root gives. */
  public void scatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    RootedCalls.scatterv(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcount,
        recvtype,
        root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return RootedCalls.scatterv(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcount,
        recvtype,
        root);
  }

  /** The root's part of a {@code scatterv} in place. */
  public void scatterv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    RootedCalls.scatterv(this, BLOCKING, buf, counts, displs, type, IN_PLACE, 0, null, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return RootedCalls.scatterv(this, POSTED, buf, counts, displs, type, IN_PLACE, 0, null, root);
  }

  /** The part in a {@code scatterv} of a rank that is not the root. */
  public void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.scatterv(this, BLOCKING, null, null, null, null, buf, count, type, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return RootedCalls.scatterv(this, POSTED, null, null, null, null, buf, count, type, root);
  }

  // Collectives in which every rank gives data to every other.

  /** Joins all ranks' items on every rank, in rank order. */
  public void allGather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allGather(this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts the {@code allGather} of the same arguments. */
  public Request iAllGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allGather(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** As {@code allGather}, with this rank's block already in its place. */
  public void allGather(Object buf, int count, Datatype type) throws MPIException {
    Exchanges.allGather(this, BLOCKING, IN_PLACE, 0, null, buf, count, type);
  }

  /** Starts the {@code allGather} of the same arguments. */
  public Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
    return Exchanges.allGather(this, POSTED, IN_PLACE, 0, null, buf, count, type);
  }

  /** As {@code allGather}, with a count and a displacement for each rank. */
  public void allGatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allGatherv(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype);
  }

  /** Starts the {@code allGatherv} of the same arguments. */
  public Request iAllGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allGatherv(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype);
  }

  /** As {@code allGatherv}, with this rank's block already in its place. */
  public void allGatherv(Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    Exchanges.allGatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type);
  }

  /** Starts the {@code allGatherv} of the same arguments. */
  public Request iAllGatherv(Buffer buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return Exchanges.allGatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type);
  }

  /** Puts block d of rank s in block s of rank d. */
  public void allToAll(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allToAll(this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts the {@code allToAll} of the same arguments. */
  public Request iAllToAll(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allToAll(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** As {@code allToAll}, with a count and a displacement for each block. */
  public void allToAllv(
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allToAllv(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype);
  }

  /** Starts the {@code allToAllv} of the same arguments. */
  public Request iAllToAllv(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allToAllv(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype);
  }

  /** As {@code allToAllv}, with a type for each block, and displacements in bytes. */
  public void allToAllw(
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    Exchanges.allToAllw(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  /** Starts the {@code allToAllw} of the same arguments. */
  public Request iAllToAllw(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return Exchanges.allToAllw(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  /** The same for NIO buffers, which classes compiled against Open MPI's jar link to. */
  public void allToAllw(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    Exchanges.allToAllw(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  // Collectives that combine data.

  /** Combines all ranks' items at the root. */
  public void reduce(
      Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    Reductions.reduce(this, BLOCKING, sendbuf, recvbuf, count, type, op, root);
  }

  /** Starts the {@code reduce} of the same arguments. */
  public Request iReduce(
      Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return Reductions.reduce(this, POSTED, sendbuf, recvbuf, count, type, op, root);
  }

  /** Reduces in place at the root. The other ranks send from the buffer. */
  public void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
    Reductions.reduce(this, BLOCKING, buf, buf, count, type, op, root);
  }

  /** Starts the {@code reduce} of the same arguments. */
  public Request iReduce(Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return Reductions.reduce(this, POSTED, buf, buf, count, type, op, root);
  }

  /** Combines all ranks' items on every rank. */
  public void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.allReduce(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.allReduce(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** Combines all ranks' items on every rank, in place. */
  public void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.allReduce(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.allReduce(this, POSTED, buf, buf, count, type, op);
  }

  /** Combines all ranks' items, and gives rank r the next {@code counts[r]} of the result. */
  public void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, sendbuf, recvbuf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatter(this, POSTED, sendbuf, recvbuf, counts, type, op);
  }

  /** As {@code reduceScatter}, in place: the result is at the buffer's start. */
  public void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, buf, buf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatter(this, POSTED, buf, buf, counts, type, op);
  }

  /** As {@code reduceScatter}, with the same count for each rank. */
  public void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(
      Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.reduceScatterBlock(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** As {@code reduceScatterBlock}, in place: the result is at the buffer's start. */
  public void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatterBlock(this, POSTED, buf, buf, count, type, op);
  }
}
