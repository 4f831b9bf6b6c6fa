package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Groups, and communicators that are made from others. */
final class Communicators extends Cases {
  Communicators(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    copies();
    parts();
    groups();
    grids();
  }

  /** Checks who is in a communicator, by their ranks in this one, and frees it. */
  private void has(int[] members, Comm part) throws MPIException {
    int[] all = new int[part.getSize()];
    part.allGather(array(rank), 1, INT, all, 1, INT);
    same(members, all);
    same(rank, all[part.getRank()]);
    same(false, part.isNull());
    part.free();
    same(true, part.isNull());
  }

  private int[] ranks(IntPredicate member) {
    return IntStream.range(0, size).filter(member).toArray();
  }

  private void copies() throws MPIException {
    Comm plain = comm;
    for (Comm copy :
        List.of(
            comm.dup(),
            comm.clone(),
            plain.dup(),
            plain.clone(),
            comm.dupWithInfo(new Info()),
            plain.dupWithInfo(new Info()))) {
      same(MPI.CONGRUENT, Comm.compare(comm, copy));
      int[] in = new int[1];
      comm.send(array(1), 1, INT, next, 0);
      copy.sendRecv(array(2), 1, INT, next, 0, in, 1, INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
      same(2, in[0]);
      comm.recv(in, 1, INT, previous, 0);
      same(1, in[0]);
      has(ranks(_ -> true), copy);
    }
    has(array(rank), MPI.COMM_SELF.dup());
  }

  private void parts() throws MPIException {
    has(ranks(r -> r % 2 == rank % 2), comm.split(rank % 2, 0));
    has(ints(size, r -> size - 1 - r), comm.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL));
    Intracomm rest = comm.split(rank == 0 ? MPI.UNDEFINED : 3, rank);
    same(rank == 0, rest.isNull());
    if (rank > 0) {
      has(ranks(r -> r > 0), rest);
    }
  }

  private void groups() throws MPIException {
    Group all = comm.getGroup();
    same(array(size, rank), array(all.getSize(), all.getRank()));
    int[] even = ranks(r -> r % 2 == 0);
    Group evens = all.incl(even);
    Group odds = all.excl(even);
    same(rank % 2 == 0 ? rank / 2 : MPI.UNDEFINED, evens.getRank());
    same(even, Group.translateRanks(evens, ints(even.length, i -> i), all));
    same(size, Group.union(odds, evens).getSize());
    same(MPI.IDENT, Group.compare(MPI.GROUP_EMPTY, Group.intersection(odds, evens)));
    same(MPI.IDENT, Group.compare(odds, Group.difference(all, evens)));
    same(MPI.IDENT, Group.compare(evens, all.rangeIncl(new int[][] {{0, size - 1, 2}})));
    same(MPI.IDENT, Group.compare(odds, all.rangeExcl(new int[][] {{0, size - 1, 2}})));
    Intracomm created = comm.create(evens);
    same(rank % 2 == 1, created.isNull());
    if (rank % 2 == 0) {
      has(even, created);
      has(even, comm.createGroup(evens, 4));
    }
    has(ranks(r -> r % 2 == rank % 2), comm.create(rank % 2 == 0 ? evens : odds));
    evens.free();
    same(true, evens.isNull());
  }

  private void grids() throws MPIException {
    int[] dims = new int[2];
    CartComm.createDims(size, dims);
    int columns = dims[1];
    boolean[] periods = {true, false};
    CartComm grid = comm.createCart(dims, periods, false);
    same(array(MPI.UNDEFINED, MPI.CART), array(comm.getTopology(), grid.getTopology()));
    int[] at = {rank / columns, rank % columns};
    same(at, grid.getCoords(rank));
    same(rank, grid.getRank(array(at[0] - dims[0], at[1])));
    same(rank, grid.map(dims, periods));
    same((rank + columns) % size, grid.shift(0, 1).getRankDest());
    same(at[1] == 0 ? MPI.PROC_NULL : rank - 1, grid.shift(1, 1).getRankSource());
    for (CartComm copy : List.of(grid.dup(), grid.clone(), grid.dupWithInfo(new Info()))) {
      CartParms shape = copy.getTopo();
      same(
          array(2, columns, at[0]), array(shape.getDimCount(), shape.getDim(1), shape.getCoord(0)));
      same(periods, new boolean[] {shape.getPeriod(0), shape.getPeriod(1)});
      has(ranks(_ -> true), copy);
    }
    has(ranks(r -> r % columns == at[1]), grid.sub(new boolean[] {true, false}));
    has(ranks(r -> r / columns == at[0]), grid.sub(new boolean[] {false, true}));
    grid.free();
    CartComm small = comm.createCart(array(1), new boolean[1], false);
    same(rank > 0, small.isNull());
  }
}
