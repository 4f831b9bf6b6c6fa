package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.Buffer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPIException;
import mpi.Request;

/** Types with gaps, in messages and collectives. A call leaves the gaps alone. */
final class DerivedTypes extends Cases {
  private final Ints.Kind kind;

  DerivedTypes(Intracomm comm, Ints.Kind kind) throws MPIException {
    super(comm);
    this.kind = kind;
  }

  @Override
  void run() throws MPIException {
    Datatype vector = Datatype.createVector(2, 1, 2, INT);
    picks(Datatype.createContiguous(2, INT), 0, 1, 2, 3);
    picks(Datatype.createIndexed(array(1, 2), array(3, 0), INT), 3, 0, 1, 7, 4, 5);
    picks(Datatype.createResized(vector, 0, Integer.BYTES), 0, 2, 1, 3);
    picks(Datatype.createContiguous(2, vector), 0, 2, 3, 5, 6, 8, 9, 11);
    picks(Datatype.createHVector(2, 1, 8, INT), 0, 2, 3, 5);
    picks(Datatype.createHIndexed(array(1, 1), array(8, 0), INT), 2, 0, 5, 3);
    picks(
        Datatype.createStruct(array(1, 1), array(0, 4), new Datatype[] {INT, vector}),
        0,
        1,
        3,
        4,
        5,
        7);
    Datatype wide = Datatype.createResized(vector, -4, 40);
    same(array(0, 3), array(wide.getTrueLb(), wide.getTrueExtent()));
    picks(vector.clone(), 0, 2, 3, 5);
    picks(vector, 0, 2, 3, 5);
    columns();
  }

  /** Checks that two items of a type are the elements at these places, in this order. */
  private void picks(Datatype type, int... places) throws MPIException {
    type.commit();
    int count = places.length;
    int span = IntStream.of(places).max().orElseThrow() + 1;
    Ints dense = kind.of(blanks(count));
    comm.sendRecv(
        kind.of(data(rank, span)).raw(), 2, type, next, 0, dense.raw(), count, INT, previous, 0);
    holds(ints(count, i -> data(previous, span)[places[i]]), dense);

    Ints sparse = kind.of(blanks(span));
    same(
        2,
        comm.sendRecv(dense.raw(), count, INT, previous, 0, sparse.raw(), 2, type, next, 0)
            .getCount(type));
    holds(only(places, data(rank, span)), sparse);
    comm.bcast(sparse.raw(), 2, type, size - 1);
    holds(only(places, data(size - 1, span)), sparse);

    if (sparse.raw() instanceof Buffer buffer && buffer.isDirect()) {
      Request receive = comm.iRecv(buffer, 2, type, previous, 1);
      Request send = comm.iSend(kind.of(data(rank, span)).nio(), 2, type, next, 1);
      type.free(); // Calls that are under way still complete.
      Request.waitAll(new Request[] {receive, send});
      holds(only(places, data(previous, span)), sparse);
    } else {
      type.free();
    }
    same(true, type.isNull());
  }

  private static int[] only(int[] places, int[] values) {
    int[] kept = blanks(values.length);
    IntStream.of(places).forEach(place -> kept[place] = values[place]);
    return kept;
  }

  /** Each rank owns one column of a matrix of three rows. */
  private void columns() throws MPIException {
    Datatype column =
        committed(Datatype.createResized(Datatype.createVector(3, 1, size, INT), 0, Integer.BYTES));
    int[] matrix = ints(3 * size, i -> data(i % size, 3)[i / size]);
    Ints mine = kind.of(blanks(3));
    comm.scatter(kind.of(matrix).raw(), 1, column, mine.raw(), 3, INT, 0);
    holds(data(rank, 3), mine);
    Ints all = kind.of(blanks(matrix.length));
    comm.allGather(mine.raw(), 3, INT, all.raw(), 1, column);
    holds(matrix, all);
    all = kind.of(blanks(matrix.length));
    comm.gatherv(mine.raw(), 3, INT, all.raw(), ints(size, _ -> 1), ints(size, r -> r), column, 0);
    holds(rank == 0 ? matrix : blanks(matrix.length), all);
    Ints rows = kind.of(blanks(matrix.length));
    comm.allToAll(kind.of(matrix).raw(), 1, column, rows.raw(), 3, INT);
    holds(ints(matrix.length, i -> data(rank, 3)[i % 3]), rows);
  }
}
