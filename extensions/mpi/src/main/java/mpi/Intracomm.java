package mpi;

import static dev.ucc.mpi.core.CallMode.BLOCKING;
import static dev.ucc.mpi.core.CallMode.POSTED;

import dev.ucc.Team;
import dev.ucc.mpi.core.CartShape;
import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.GraphShape;
import dev.ucc.mpi.core.Groups;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.Reductions;
import java.nio.Buffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. Where a call leaves this rank out of a new communicator, it
 * returns one whose {@link #isNull} is true.
 */
public class Intracomm extends Comm {
  Intracomm() {}

  @Override
  Intracomm blank() {
    return new Intracomm();
  }

  @Override
  public Intracomm dup() throws MPIException {
    return duplicate(blank(), true);
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return duplicate(blank(), false);
  }

  @Override
  public Intracomm dupWithInfo(@Nullable Info info) throws MPIException {
    Intracomm copy = dup();
    copy.replaceHints(info);
    return copy;
  }

  @Override
  public Intracomm clone() {
    return (Intracomm) super.clone();
  }

  /** Joins the ranks of one colour, ordered by key. {@link MPI#UNDEFINED} joins none. */
  public final Intracomm split(int colour, int key) throws MPIException {
    return attempt("split", () -> derive(new Intracomm(), team(), colour, key));
  }

  /** Joins the ranks on this host that give {@link #TYPE_SHARED}, ordered by key. */
  public final Intracomm splitType(int splitType, int key, @Nullable Info info)
      throws MPIException {
    if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
      String problem = "the type is " + splitType + "; it must be TYPE_SHARED or UNDEFINED";
      throw raise("splitType", new MpiError(MPI.ERR_ARG, problem));
    }
    try (Team host = team().splitByHost()) {
      return derive(new Intracomm(), host, splitType, key);
    } catch (RuntimeException e) {
      throw raise("splitType", e);
    }
  }

  /** Joins the ranks of a group. Every rank calls this, with the same group or a disjoint one. */
  public final Intracomm create(Group group) throws MPIException {
    return attempt("create", () -> deriveGroup(new Intracomm(), Group.members(group)));
  }

  /** As {@link #create}, but only the members need call. Calls match by group and tag. */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    try {
      Errors.tag(tag);
      int[] ranks = ranksOf(Group.members(group));
      boolean member = Groups.rankOf(ranks, team().rank()) >= 0;
      return adopt(new Intracomm(), member ? team().subteam(ranks, tag) : null);
    } catch (RuntimeException e) {
      throw raise("createGroup", e);
    }
  }

  /** Arranges the first ranks in a grid. Each keeps its number, whatever {@code reorder} allows. */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    CartShape grid = attempt("createCart", () -> CartShape.of(dims, periods, team().size()));
    return attempt("createCart", () -> deriveFirst(new CartComm(grid), grid.size()));
  }

  /**
   * Makes the first ranks the nodes of a graph, in which node i's edges end at {@code index[i]}.
   */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    GraphShape graph = attempt("createGraph", () -> GraphShape.of(index, edges, team().size()));
    return attempt("createGraph", () -> deriveFirst(new GraphComm(graph, null), graph.size()));
  }

  /** Makes a graph of the edges that all ranks give: for each source, its degree's destinations. */
  public final GraphComm createDistGraph(
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    return distributed(
        () -> DistributedGraphs.distribute(team(), sources, degrees, destinations, weights));
  }

  /** As the other {@code createDistGraph}, without weights. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
      throws MPIException {
    return createDistGraph(sources, degrees, destinations, null, info, reorder);
  }

  /** Makes a graph in which each rank gives its own incoming and outgoing edges. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destWeights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    return distributed(
        () ->
            DistributedGraphs.adjacent(team(), sources, sourceWeights, destinations, destWeights));
  }

  /** As the other {@code createDistGraphAdjacent}, without weights. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
    return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
  }

  private GraphComm distributed(Supplier<DistGraphNeighbors> edges) throws MPIException {
    return attempt("createDistGraph", () -> derive(new GraphComm(null, edges.get()), team(), 0, 0));
  }

  /** Gives rank r the combined items of ranks 0 to r. */
  public void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.scan(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code scan} of the same arguments. */
  public Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.scan(this, POSTED, sendbuf, recvbuf, count, type, op));
  }

  /** As {@code scan}, in place. */
  public void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.scan(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code scan} of the same arguments. */
  public Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return new Request(Reductions.scan(this, POSTED, buf, buf, count, type, op));
  }

  /** Gives each rank the combined items of those below it, and leaves rank 0's buffer alone. */
  public void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.exScan(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code exScan} of the same arguments. */
  public Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return new Request(Reductions.exScan(this, POSTED, sendbuf, recvbuf, count, type, op));
  }

  /** As {@code exScan}, in place. */
  public void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.exScan(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code exScan} of the same arguments. */
  public Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return new Request(Reductions.exScan(this, POSTED, buf, buf, count, type, op));
  }
}
