package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Graphs, and the collectives among neighbours. */
final class Topologies extends Cases {
  Topologies(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    // On one or two ranks, both neighbours in a ring are the same rank.
    CartComm ring = comm.createCart(array(size), new boolean[] {true}, false);
    neighbours(ring.iDup(), array(previous, next), array(1, 0));
    CartComm line = comm.createCart(array(size), new boolean[] {false}, false);
    neighbours(line, array(rank == 0 ? -1 : previous, next == 0 ? -1 : next), array(1, 0));

    int[] index = ints(size, i -> i + 1);
    int[] mirrored = ints(size, i -> size - 1 - i);
    GraphComm graph = comm.createGraph(index, mirrored, false);
    same(MPI.GRAPH, graph.getTopology());
    same(array(size - 1), graph.getNeighbors(0));
    same(rank, graph.map(index, mirrored));
    GraphParms parms = graph.clone().getDims();
    same(
        array(size, 1, size, size - 1),
        array(parms.getIndexCount(), parms.getIndex(0), parms.getEdgeCount(), parms.getEdge(0)));
    neighbours(graph.dupWithInfo(null), array(size - 1 - rank), array(0));

    int[] none = {};
    int[] all = ints(size, i -> i);
    int[] onwards = ints(size, i -> (i + 1) % size);
    GraphComm told =
        rank == 0
            ? comm.createDistGraph(
                all, ints(size, _ -> 1), onwards, ints(size, i -> 10 + i), MPI.INFO_NULL, false)
            : comm.createDistGraph(none, none, none, none, MPI.INFO_NULL, false);
    same(array(1, 1, previous, 10 + previous, next, 10 + rank), edges(told, true));
    neighbours(told.iDup(), array(previous), array(0));
    same(
        array(1, 1, previous, 1, next, 1),
        edges(comm.createDistGraph(array(rank), array(1), array(next), null, false), false));
    same(
        array(1, 1, previous, 4, next, 5),
        edges(
            comm.createDistGraphAdjacent(
                array(previous), array(4), array(next), array(5), null, false),
            true));
    GraphComm twice =
        comm.createDistGraphAdjacent(array(previous, previous), array(next, next), null, false);
    neighbours(twice.dup(), array(previous, previous), array(0, 1));

    twice.setErrhandler(MPI.ERRORS_RETURN);
    fails(MPI.ERR_TOPOLOGY, twice::getDims);
    Intracomm plain = twice.split(0, 0);
    fails(MPI.ERR_TOPOLOGY, () -> plain.neighborAllGather(all, 1, INT, all, 1, INT));
    fails(MPI.ERR_TOPOLOGY, () -> plain.createGraph(array(1), array(1), false));
  }

  private static int[] edges(GraphComm graph, boolean weighted) throws MPIException {
    DistGraphNeighbors own = graph.getDistGraphNeighbors();
    same(List.of(MPI.DIST_GRAPH, weighted), List.of(graph.getTopology(), own.isWeighted()));
    return array(
        own.getInDegree(),
        own.getOutDegree(),
        own.getSource(0),
        own.getSourceWeight(0),
        own.getDestination(0),
        own.getDestinationWeight(0));
  }

  /** Takes each incoming edge's rank, or -1, and which of that rank's blocks comes along it. */
  private void neighbours(Comm topology, int[] sources, int[] blocks) throws MPIException {
    int n = sources.length;
    int[] gathered = ints(n, i -> sources[i] < 0 ? BLANK : data(sources[i], 1)[0]);
    int[] exchanged = ints(n, i -> sources[i] < 0 ? BLANK : data(sources[i], 2)[blocks[i]]);
    int[] ones = ints(n, _ -> 1);
    int[] places = ints(n, i -> i);
    IntBuffer out = IntBuffer.wrap(data(rank, 2));
    check(gathered, in -> topology.neighborAllGather(out, 1, INT, in, 1, INT));
    check(gathered, in -> topology.iNeighborAllGather(out, 1, INT, in, 1, INT).waitFor());
    check(gathered, in -> topology.neighborAllGatherv(out, 1, INT, in, ones, places, INT));
    check(
        gathered, in -> topology.iNeighborAllGatherv(out, 1, INT, in, ones, places, INT).waitFor());
    check(exchanged, in -> topology.neighborAllToAll(out, 1, INT, in, 1, INT));
    check(exchanged, in -> topology.iNeighborAllToAll(out, 1, INT, in, 1, INT).waitFor());
    check(
        exchanged, in -> topology.neighborAllToAllv(out, ones, places, INT, in, ones, places, INT));
    check(
        exchanged,
        in -> topology.iNeighborAllToAllv(out, ones, places, INT, in, ones, places, INT).waitFor());
  }

  private interface Filling {
    void fill(IntBuffer in) throws MPIException;
  }

  private static void check(int[] expected, Filling call) throws MPIException {
    int[] in = blanks(expected.length);
    call.fill(IntBuffer.wrap(in));
    same(expected, in);
  }
}
