package dev.ucc.tests.mpi;

import mpi.Intracomm;
import mpi.MPIException;
import mpi.Request;

/** Cases that run once for each kind of buffer, count and form of call. */
abstract class Collectives extends Cases {
  record Form(Ints.Kind kind, boolean posted, int count) {}

  interface Posting {
    Request post() throws MPIException;
  }

  final int count;
  final int root;
  final boolean atRoot;

  /** Uneven counts for the v forms. Rank 1 has nothing. */
  final int[] counts;

  private final Form form;

  Collectives(Intracomm comm, Form form) throws MPIException {
    super(comm);
    this.form = form;
    count = form.count();
    root = size * 2 / 3;
    atRoot = rank == root;
    counts = ints(size, r -> r == 1 ? 0 : count + r);
  }

  Ints of(int... values) {
    return form.kind().of(values);
  }

  void either(Call blocking, Posting posting) throws MPIException {
    if (form.posted()) {
      posting.post().waitFor();
    } else {
      blocking.run();
    }
  }
}
