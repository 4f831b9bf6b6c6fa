package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.ShiftParms;

/** The twin of src/test/c/mpi/rules.c, call for call. Both run on five ranks. */
final class Rules extends Cases {
  private static final int[] COUNTS = {2, 0, 1, 3, 1};
  private static final int[] PLACES = {8, 0, 6, 1, 5};

  private final int[] buffer = new int[10];

  private Rules() throws MPIException {
    super(MPI.COMM_WORLD);
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    new Rules().run();
    MPI.Finalize();
  }

  @Override
  void run() throws MPIException {
    inPlace();
    operators();
    truncation();
    dimensions();
    communicators();
    extents();
    groups();
    if (rank == 0) {
      System.out.println("end");
    }
  }

  /** Has rank 0 print every rank's values. */
  private void show(String name, int... values) throws MPIException {
    int[] all = new int[size * values.length];
    comm.gather(values, values.length, INT, all, values.length, INT, 0);
    if (rank == 0) {
      System.out.println(
          name + IntStream.of(all).mapToObj(v -> " " + v).collect(Collectors.joining()));
    }
  }

  private int[] fresh() {
    System.arraycopy(data(rank, buffer.length), 0, buffer, 0, buffer.length);
    return buffer;
  }

  private void inPlace() throws MPIException {
    comm.gather(fresh(), 2, INT, 3);
    show("gather", buffer);
    comm.scatter(fresh(), 2, INT, 3);
    show("scatter", buffer);
    int[] scattered = data(rank, buffer.length);
    fresh();
    if (rank == 3) {
      comm.gatherv(buffer, COUNTS, PLACES, INT, 3);
      comm.scatterv(scattered, COUNTS, PLACES, INT, 3);
    } else {
      comm.gatherv(buffer, COUNTS[rank], INT, 3);
      comm.scatterv(scattered, COUNTS[rank], INT, 3);
    }
    show("gatherv", buffer);
    show("scatterv", scattered);
    comm.allGather(fresh(), 2, INT);
    show("allgather", buffer);
    comm.allGatherv(fresh(), COUNTS, PLACES, INT);
    show("allgatherv", buffer);
    comm.reduce(fresh(), 2, INT, MPI.SUM, 3);
    show("reduce", buffer);
    comm.reduceScatterBlock(fresh(), 2, INT, MPI.SUM);
    show("reduce_scatter_block", buffer[0], buffer[1]);
    comm.reduceScatter(fresh(), COUNTS, INT, MPI.SUM);
    Arrays.fill(buffer, COUNTS[rank], buffer.length, 0);
    show("reduce_scatter", buffer);
    comm.exScan(fresh(), 2, INT, MPI.SUM);
    show("exscan in place", buffer);
    comm.exScan(array(1, 2), fresh(), 2, INT, MPI.SUM);
    show("exscan", buffer);
  }

  private void operators() throws MPIException {
    int[] pairs = {rank % 2, 9 - rank, 7, rank};
    int[] out = new int[4];
    comm.allReduce(pairs, out, 2, MPI.INT2, MPI.MINLOC);
    show("minloc", out);
    comm.allReduce(pairs, out, 2, MPI.INT2, MPI.MAXLOC);
    show("maxloc", out);
    Op join = Reductions.joining();
    int[] digit = {rank + 1};
    int[] joined = {0};
    comm.reduce(digit, joined, 1, INT, join, 3);
    show("user's reduce", joined);
    comm.scan(digit, joined, 1, INT, join);
    show("user's scan", joined);
    comm.allReduce(digit, joined, 1, INT, join);
    show("user's allreduce", joined);
    Comm.reduceLocal(digit, joined, 1, INT, join);
    show("user's local", joined);
  }

  private void truncation() throws MPIException {
    comm.setErrhandler(MPI.ERRORS_RETURN);
    comm.send(fresh(), 3, INT, next, 0);
    comm.send(fresh(), 1, INT, next, 0);
    Ints in = Ints.Kind.DIRECT.of(fresh());
    fails(MPI.ERR_TRUNCATE, () -> comm.recv(in.raw(), 2, INT, previous, 0));
    show("truncated", in.values());
    show("after it", comm.recv(in.raw(), 9, INT, previous, 0).getCount(INT));
  }

  private void dimensions() throws MPIException {
    for (int nodes = rank + 1; nodes <= 400; nodes += size) {
      int[][] d = {new int[2], new int[3], {0, 2, 0}};
      CartComm.createDims(nodes, d[0]);
      CartComm.createDims(nodes, d[1]);
      CartComm.createDims(2 * nodes, d[2]);
      show("dims", Stream.of(d).flatMapToInt(IntStream::of).toArray());
    }
  }

  private void communicators() throws MPIException {
    show("split", comm.split(rank % 2, -(rank / 3)).getRank());
    CartComm grid = comm.createCart(array(1, 5, 1), new boolean[] {true, true, false}, false);
    for (int axis = 0; axis < 3; axis++) {
      for (int step : array(-7, 0, 1)) {
        ShiftParms shift = grid.shift(axis, step);
        show("shift", shift.getRankSource(), shift.getRankDest());
      }
    }
    for (int keep = 0; keep < 8; keep++) {
      CartComm sub = grid.sub(new boolean[] {(keep & 1) != 0, (keep & 2) != 0, (keep & 4) != 0});
      show("sub", sub.getRank(), sub.getSize(), sub.getTopo().getDimCount());
    }
  }

  private void extents() throws MPIException {
    Datatype vector = Datatype.createVector(3, 2, 4, INT);
    Datatype resized = Datatype.createResized(vector, -4, 12);
    for (Datatype type :
        List.of(
            vector,
            resized,
            Datatype.createContiguous(2, resized),
            Datatype.createVector(2, 1, -3, vector),
            Datatype.createVector(0, 1, 1, INT),
            Datatype.createIndexed(array(2, 0, 1), array(5, 1, 3), INT),
            Datatype.createIndexed(array(2, 1), array(5, -2), resized))) {
      show("extent", type.getSize(), type.getLb(), type.getExtent());
    }
    for (Datatype type : List.of(MPI.SHORT_INT, MPI.LONG_INT, MPI.FLOAT_INT, MPI.DOUBLE_INT)) {
      show("pair", type.getSize(), type.getExtent());
    }
  }

  private void groups() throws MPIException {
    Group all = comm.getGroup();
    Group a = all.incl(array(4, 0, 2));
    Group b = all.excl(array(2, 1));
    for (Group group :
        List.of(
            a,
            b,
            Group.union(a, b),
            Group.intersection(a, b),
            Group.intersection(b, a),
            Group.difference(b, a))) {
      show(
          "group",
          group.getSize(),
          group.getRank(),
          Group.translateRanks(all, array(next), group)[0]);
    }
  }
}
