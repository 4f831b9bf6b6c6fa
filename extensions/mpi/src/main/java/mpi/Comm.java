package mpi;

import static dev.ucc.mpi.core.CallMode.BLOCKING;
import static dev.ucc.mpi.core.CallMode.POSTED;
import static dev.ucc.mpi.core.MessageCall.Kind.BUFFERED_SEND;
import static dev.ucc.mpi.core.MessageCall.Kind.RECEIVE;
import static dev.ucc.mpi.core.MessageCall.Kind.SEND;
import static dev.ucc.mpi.core.MessageCall.Kind.SYNCHRONOUS_SEND;

import dev.ucc.Team;
import dev.ucc.jit.NotInlined;
import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.Exchanges;
import dev.ucc.mpi.core.Groups;
import dev.ucc.mpi.core.MessageCall;
import dev.ucc.mpi.core.MpiCommunicator;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.Neighbours.Blocks;
import dev.ucc.mpi.core.PackedBytes;
import dev.ucc.mpi.core.PostedCall;
import dev.ucc.mpi.core.Probes;
import dev.ucc.mpi.core.Reductions;
import dev.ucc.mpi.core.RootedCalls;
import java.nio.Buffer;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that send each other messages and run collectives together. Any thread may call it.
 *
 * <p>A buffer is a primitive array or an NIO buffer, whose position and limit are ignored. Counts
 * are for each rank. An error ends the job, or under {@link MPI#ERRORS_RETURN} is thrown.
 */
public abstract class Comm extends MpiCommunicator<MPIException> implements Freeable, Cloneable {
  /** The most that a team takes. */
  private static final int MAX_NAME_CHARS = 100;

  /** For {@link Intracomm#splitType}: the ranks that can share memory. */
  public static final int TYPE_SHARED = 0;

  /** The tag of the teams that {@code iDup} makes, which no {@code createGroup} has. */
  private static final int DUPLICATE_TAG = -1;

  volatile String name = "";
  private final Attributes attributes = new Attributes();
  private final Info hints = Info.empty();
  private volatile Errhandler handler = Errhandler.FATAL;

  Comm() {
    super(true);
  }

  @Override
  protected final MPIException translate(MpiError error) {
    return new MPIException(error);
  }

  /** Returns whether this communicator has been freed, or never included this rank. */
  public boolean isNull() {
    return hasNoTeam();
  }

  /** Sets what an error does, here and on the communicators that are later made from this one. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    handler = attempt("setErrhandler", () -> Errors.given(MPI.ERR_ARG, "handler", errhandler));
    fatal = errhandler.isFatal();
  }

  /** Returns what an error does. */
  public Errhandler getErrhandler() throws MPIException {
    team("getErrhandler");
    return handler;
  }

  /**
   * Gives an error to the handler: it ends the job, or under {@link MPI#ERRORS_RETURN} nothing
   * happens.
   */
  public void callErrhandler(int errorCode) throws MPIException {
    team("callErrhandler");
    var _ =
        raise("callErrhandler", new MpiError(errorCode, "the program reports error " + errorCode));
  }

  /** Adds hints. None changes anything. */
  public void setInfo(Info info) throws MPIException {
    team("setInfo");
    hints.addAll(info);
  }

  /** Returns a copy of the hints. */
  public Info getInfo() throws MPIException {
    team("getInfo");
    return hints.dup();
  }

  final void replaceHints(@Nullable Info info) {
    hints.clear();
    hints.addAll(info);
  }

  /** Returns a new key for attributes. */
  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  /** Releases a key. */
  public static void freeKeyval(int keyval) throws MPIException {
    Raise.from(() -> Attributes.freeKey(keyval));
  }

  /** Keeps a value under a key, here and on later duplicates. */
  public void setAttr(int keyval, Object value) throws MPIException {
    attempt("setAttr", () -> attributes.set(keyval, value));
  }

  /** Returns a key's value, or null. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return attempt(
        "getAttr", () -> attributes.getOfCommunicator(keyval, team().context().world().size()));
  }

  /** Removes a key's value. */
  public void deleteAttr(int keyval) throws MPIException {
    attempt("deleteAttr", () -> attributes.delete(keyval));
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

  /** As {@link #dup}, without waiting for the others. The result can be used at once. */
  public Comm iDup() throws MPIException {
    return duplicate(blank(), false);
  }

  /** Returns an unopened communicator with this one's topology. */
  abstract Comm blank();

  /** Returns the request of the {@link #iDup} that made this communicator, which is complete. */
  public final Request getRequest() throws MPIException {
    return ended("getRequest", Completion.EMPTY);
  }

  final Request ended(String call, Completion outcome) throws MPIException {
    return new Request(attempt(call, () -> PostedCall.ended(this, outcome)));
  }

  /** As {@link #dup}, with other hints. */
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
    release("free");
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or else unequal. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return switch (Raise.from(() -> Groups.compare(ranksOf(comm1), ranksOf(comm2)))) {
      case SAME_ORDER -> comm1.equals(comm2) ? MPI.IDENT : MPI.CONGRUENT;
      case SAME_MEMBERS -> MPI.SIMILAR;
      case DIFFERENT -> MPI.UNEQUAL;
    };
  }

  private static int[] ranksOf(Comm comm) {
    return Errors.given(MPI.ERR_COMM, "communicator", comm).worldRanks();
  }

  /** Returns false, since there are no intercommunicators. */
  public final boolean isInter() throws MPIException {
    team("isInter");
    return false;
  }

  /**
   * Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}.
   */
  public final int getTopology() throws MPIException {
    team("getTopology");
    return topology();
  }

  int topology() {
    return MPI.UNDEFINED;
  }

  /** Names the communicator, on this rank. */
  public final void setName(String name) throws MPIException {
    try {
      Team own = team();
      this.name = Errors.given(MPI.ERR_ARG, "name", name);
      if (!name.isBlank()) {
        own.named(name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)));
      }
    } catch (MpiError e) {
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
    Raise.unlessRunning();
    MpiJob.abort(errorcode);
  }

  /** Combines two buffers on this rank: {@code inOutBuf} becomes {@code inBuf op inOutBuf}. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Reductions.local(inBuf, inOutBuf, count, type, op);
    } catch (MpiError e) {
      throw new MPIException(MpiJob.raise(e));
    }
  }

  /** Opens a communicator on the same ranks, with this one's attributes and hints. */
  final <T extends Comm> T duplicate(T child, boolean waits) throws MPIException {
    Comm copy = child;
    copy.attributes.copyFrom(attributes);
    copy.hints.addAll(hints);
    return attempt(
        "dup",
        () ->
            waits
                ? derive(child, team(), 0, 0)
                : adopt(
                    child,
                    team().subteam(IntStream.range(0, team().size()).toArray(), DUPLICATE_TAG)));
  }

  @Override
  protected final <T extends MpiCommunicator<MPIException>> T adopt(T child, @Nullable Team team) {
    ((Comm) child).handler = handler;
    return super.adopt(child, team);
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

  /** Sends a copy of a message, and never waits for its receive. */
  public void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
    MessageCall.of(this, "bSend", BUFFERED_SEND, buf, count, type, dest, tag).send();
  }

  /** As {@link #bSend}, with a request that is complete. */
  public Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Request(
        MessageCall.of(this, "ibSend", BUFFERED_SEND, buf, count, type, dest, tag).post());
  }

  /** Describes {@link #bSend}, to start many times. */
  public Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        MessageCall.of(this, "bSendInit", BUFFERED_SEND, buf, count, type, dest, tag));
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
    return new Status(
        MessageCall.of(this, "recv", RECEIVE, buf, count, type, source, tag).receive());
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
    MessageCall<MPIException> send =
        MessageCall.of(this, "sendRecv", SEND, sendbuf, sendcount, sendtype, dest, sendtag);
    return new Status(
        MessageCall.of(this, "sendRecv", RECEIVE, recvbuf, recvcount, recvtype, source, recvtag)
            .receiveDuring(send, false));
  }

  /** As {@link #sendRecv}, with one buffer, in which what comes replaces what was sent. */
  public Status sendRecvReplace(
      Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
      throws MPIException {
    MessageCall<MPIException> send =
        MessageCall.of(this, "sendRecvReplace", SEND, buf, count, type, dest, sendtag);
    return new Status(
        MessageCall.of(this, "sendRecvReplace", RECEIVE, buf, count, type, source, recvtag)
            .receiveDuring(send, true));
  }

  /** Waits for a matching message, and describes it without receiving it. */
  public Status probe(int source, int tag) throws MPIException {
    return new Status(Objects.requireNonNull(Probes.find(this, "probe", source, tag, true)));
  }

  /** As {@link #probe}, but returns null if no matching message has come. */
  public @Nullable Status iProbe(int source, int tag) throws MPIException {
    return Status.of(Probes.find(this, "iProbe", source, tag, false));
  }

  /** Copies items to a position in an array of bytes, and returns the position after them. */
  public int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return attempt("pack", () -> PackedBytes.pack(inbuf, incount, type, outbuf, position));
  }

  /** Copies items from a position in packed bytes, and returns the position after them. */
  public int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return attempt("unpack", () -> PackedBytes.unpack(inbuf, position, outbuf, outcount, type));
  }

  /** Returns how many bytes {@link #pack} takes for some items. */
  public int packSize(int incount, Datatype type) throws MPIException {
    return attempt("packSize", () -> PackedBytes.size(incount, type));
  }

  // The barrier, and collectives that move data to or from a root.

  /** Returns once every rank has called it. */
  public void barrier() throws MPIException {
    RootedCalls.barrier(this, BLOCKING);
  }

  /** Starts the {@code barrier} of the same arguments. */
  public Request iBarrier() throws MPIException {
    return new Request(RootedCalls.barrier(this, POSTED));
  }

  /** Copies the root's items to every other rank. */
  public void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.bcast(this, BLOCKING, buf, count, type, root);
  }

  /** Starts the {@code bcast} of the same arguments. */
  public Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return new Request(RootedCalls.bcast(this, POSTED, buf, count, type, root));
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
    return new Request(
        RootedCalls.gather(
            this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
  }

  /** Gathers in place at the root. The other ranks send from the buffer. */
  public void gather(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.gather(
        this, BLOCKING, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root);
  }

  /** Starts the {@code gather} of the same arguments. */
  public Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return new Request(
        RootedCalls.gather(
            this, POSTED, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root));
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
    return new Request(
        RootedCalls.gatherv(
            this,
            POSTED,
            sendbuf,
            sendcount,
            sendtype,
            recvbuf,
            recvcounts,
            recvdispls,
            recvtype,
            root));
  }

  /** The root's part of a {@code gatherv} in place. */
  public void gatherv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    RootedCalls.gatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.gatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type, root));
  }

  /** The part in a {@code gatherv} of a rank that is not the root. */
  public void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.gatherv(this, BLOCKING, buf, count, type, null, null, null, null, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return new Request(
        RootedCalls.gatherv(this, POSTED, buf, count, type, null, null, null, null, root));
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
    return new Request(
        RootedCalls.scatter(
            this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
  }

  /** Scatters in place at the root. The other ranks receive into the buffer. */
  public void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.scatter(
        this, BLOCKING, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root);
  }

  /** Starts the {@code scatter} of the same arguments. */
  public Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return new Request(
        RootedCalls.scatter(
            this, POSTED, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root));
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
    return new Request(
        RootedCalls.scatterv(
            this,
            POSTED,
            sendbuf,
            sendcounts,
            senddispls,
            sendtype,
            recvbuf,
            recvcount,
            recvtype,
            root));
  }

  /** The root's part of a {@code scatterv} in place. */
  public void scatterv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    RootedCalls.scatterv(this, BLOCKING, buf, counts, displs, type, IN_PLACE, 0, null, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return new Request(
        RootedCalls.scatterv(this, POSTED, buf, counts, displs, type, IN_PLACE, 0, null, root));
  }

  /** The part in a {@code scatterv} of a rank that is not the root. */
  public void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
    RootedCalls.scatterv(this, BLOCKING, null, null, null, null, buf, count, type, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return new Request(
        RootedCalls.scatterv(this, POSTED, null, null, null, null, buf, count, type, root));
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
    return new Request(
        Exchanges.allGather(
            this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
  }

  /** As {@code allGather}, with this rank's block already in its place. */
  public void allGather(Object buf, int count, Datatype type) throws MPIException {
    Exchanges.allGather(this, BLOCKING, IN_PLACE, 0, null, buf, count, type);
  }

  /** Starts the {@code allGather} of the same arguments. */
  public Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(Exchanges.allGather(this, POSTED, IN_PLACE, 0, null, buf, count, type));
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
    return new Request(
        Exchanges.allGatherv(
            this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype));
  }

  /** As {@code allGatherv}, with this rank's block already in its place. */
  public void allGatherv(Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    Exchanges.allGatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type);
  }

  /** Starts the {@code allGatherv} of the same arguments. */
  public Request iAllGatherv(Buffer buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return new Request(
        Exchanges.allGatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type));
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
    return new Request(
        Exchanges.allToAll(
            this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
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
    return new Request(
        Exchanges.allToAllv(
            this,
            POSTED,
            sendbuf,
            sendcounts,
            senddispls,
            sendtype,
            recvbuf,
            recvcounts,
            recvdispls,
            recvtype));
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
    return new Request(
        Exchanges.allToAllw(
            this,
            POSTED,
            sendbuf,
            sendcounts,
            senddispls,
            sendtypes,
            recvbuf,
            recvcounts,
            recvdispls,
            recvtypes));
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

  // Collectives among the neighbours of a topology, whose blocks are in the order of the edges.

  /** Sends the same items to each neighbour, and receives a block from each. */
  public void neighborAllGather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.withNeighbours(
        this,
        BLOCKING,
        "neighborAllGather",
        Blocks.same(sendbuf, sendcount, sendtype),
        Blocks.even(recvbuf, recvcount, recvtype));
  }

  /** Starts the {@code neighborAllGather} of the same arguments. */
  public Request iNeighborAllGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        Exchanges.withNeighbours(
            this,
            POSTED,
            "neighborAllGather",
            Blocks.same(sendbuf, sendcount, sendtype),
            Blocks.even(recvbuf, recvcount, recvtype)));
  }

  /** As {@code neighborAllGather}, with a count and a displacement for each block received. */
  public void neighborAllGatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    Exchanges.withNeighbours(
        this,
        BLOCKING,
        "neighborAllGatherv",
        Blocks.same(sendbuf, sendcount, sendtype),
        Blocks.placed(recvbuf, recvcounts, displs, recvtype));
  }

  /** Starts the {@code neighborAllGatherv} of the same arguments. */
  public Request iNeighborAllGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        Exchanges.withNeighbours(
            this,
            POSTED,
            "neighborAllGatherv",
            Blocks.same(sendbuf, sendcount, sendtype),
            Blocks.placed(recvbuf, recvcounts, displs, recvtype)));
  }

  /** Sends each neighbour its own block, and receives one from each. */
  public void neighborAllToAll(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.withNeighbours(
        this,
        BLOCKING,
        "neighborAllToAll",
        Blocks.even(sendbuf, sendcount, sendtype),
        Blocks.even(recvbuf, recvcount, recvtype));
  }

  /** Starts the {@code neighborAllToAll} of the same arguments. */
  public Request iNeighborAllToAll(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        Exchanges.withNeighbours(
            this,
            POSTED,
            "neighborAllToAll",
            Blocks.even(sendbuf, sendcount, sendtype),
            Blocks.even(recvbuf, recvcount, recvtype)));
  }

  /** As {@code neighborAllToAll}, with a count and a displacement for each block. */
  public void neighborAllToAllv(
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    Exchanges.withNeighbours(
        this,
        BLOCKING,
        "neighborAllToAllv",
        Blocks.placed(sendbuf, sendcounts, senddispls, sendtype),
        Blocks.placed(recvbuf, recvcounts, recvdispls, recvtype));
  }

  /** Starts the {@code neighborAllToAllv} of the same arguments. */
  public Request iNeighborAllToAllv(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return new Request(
        Exchanges.withNeighbours(
            this,
            POSTED,
            "neighborAllToAllv",
            Blocks.placed(sendbuf, sendcounts, senddispls, sendtype),
            Blocks.placed(recvbuf, recvcounts, recvdispls, recvtype)));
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
    return new Request(Reductions.reduce(this, POSTED, sendbuf, recvbuf, count, type, op, root));
  }

  /** Reduces in place at the root. The other ranks send from the buffer. */
  public void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
    Reductions.reduce(this, BLOCKING, buf, buf, count, type, op, root);
  }

  /** Starts the {@code reduce} of the same arguments. */
  public Request iReduce(Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return new Request(Reductions.reduce(this, POSTED, buf, buf, count, type, op, root));
  }

  /** Combines all ranks' items on every rank. */
  public void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.allReduce(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.allReduce(this, POSTED, sendbuf, recvbuf, count, type, op));
  }

  /** Combines all ranks' items on every rank, in place. */
  public void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.allReduce(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return new Request(Reductions.allReduce(this, POSTED, buf, buf, count, type, op));
  }

  /** Combines all ranks' items, and gives rank r the next {@code counts[r]} of the result. */
  public void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, sendbuf, recvbuf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.reduceScatter(this, POSTED, sendbuf, recvbuf, counts, type, op));
  }

  /** As {@code reduceScatter}, in place: the result is at the buffer's start. */
  public void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, buf, buf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.reduceScatter(this, POSTED, buf, buf, counts, type, op));
  }

  /** As {@code reduceScatter}, with the same count for each rank. */
  public void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(
      Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
    return new Request(
        Reductions.reduceScatterBlock(this, POSTED, sendbuf, recvbuf, count, type, op));
  }

  /** As {@code reduceScatterBlock}, in place: the result is at the buffer's start. */
  public void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.reduceScatterBlock(this, POSTED, buf, buf, count, type, op));
  }
}
