package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

/** Blocking messages and probes. */
final class Messages extends Cases {
  private static final int LARGE = 100_000;

  private final Ints.Kind kind;

  Messages(Intracomm comm, Ints.Kind kind) throws MPIException {
    super(comm);
    this.kind = kind;
  }

  @Override
  void run() throws MPIException {
    for (int count : array(0, 3, LARGE)) {
      exchange(count);
    }
    smallSendsReturnAtOnceAndKeepTheirOrder();
    probes();
    wildcards();
    synchronous();
    nobody();
  }

  static void says(Status status, int source, int tag, int count) throws MPIException {
    same(
        array(source, tag, count),
        array(status.getSource(), status.getTag(), status.getCount(INT)));
  }

  private void exchange(int count) throws MPIException {
    Ints out = kind.of(data(rank, count));
    Ints in = kind.of(blanks(count + 1));
    says(
        comm.sendRecv(
            out.raw(), count, INT, next, rank, in.raw(), count + 1, INT, previous, previous),
        previous,
        previous,
        count);
    int[] sent = data(previous, count);
    holds(ints(count + 1, i -> i < count ? sent[i] : BLANK), in);
    says(comm.sendRecvReplace(out.raw(), count, INT, next, 1, previous, 1), previous, 1, count);
    holds(sent, out);
  }

  private void smallSendsReturnAtOnceAndKeepTheirOrder() throws MPIException {
    for (int tag = 0; tag < 6; tag++) {
      comm.send(kind.of(tag).raw(), 1, INT, next, tag);
    }
    Ints in = kind.of(BLANK);
    says(comm.recv(in.raw(), 1, INT, previous, 5), previous, 5, 1);
    for (int tag = 0; tag < 5; tag++) {
      says(comm.recv(in.raw(), 1, INT, previous, MPI.ANY_TAG), previous, tag, 1);
      holds(array(tag), in);
    }
  }

  private void probes() throws MPIException {
    same(null, comm.iProbe(MPI.ANY_SOURCE, 8));
    comm.send(kind.of(data(rank, 3)).raw(), 3, INT, next, 7);
    Status status = comm.probe(previous, MPI.ANY_TAG);
    says(status, previous, 7, 3);
    same(12, status.getCount(MPI.BYTE));
    same(MPI.UNDEFINED, status.getCount(MPI.LONG));
    says(comm.iProbe(MPI.ANY_SOURCE, 7), previous, 7, 3);
    Ints in = kind.of(blanks(3));
    comm.recv(in.raw(), 3, INT, previous, 7);
    holds(data(previous, 3), in);
    comm.barrier();
  }

  private void wildcards() throws MPIException {
    if (rank == 0) {
      int[] seen = new int[size];
      for (int i = 1; i < size; i++) {
        Ints in = kind.of(blanks(LARGE));
        Status status = comm.recv(in.raw(), LARGE, INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        holds(data(status.getSource(), LARGE), in);
        seen[status.getSource()] = status.getTag();
      }
      same(ints(size, r -> 10 * r), seen);
    } else {
      comm.send(kind.of(data(rank, LARGE)).raw(), LARGE, INT, 0, 10 * rank);
    }
    comm.barrier();
  }

  private void synchronous() throws MPIException {
    IntBuffer in = MPI.newIntBuffer(1);
    Request receive = comm.iRecv(in, 1, INT, previous, 2);
    comm.sSend(kind.of(rank).raw(), 1, INT, next, 2);
    receive.waitFor();
    same(previous, in.get(0));
  }

  private void nobody() throws MPIException {
    Ints one = kind.of(BLANK);
    comm.send(one.raw(), 1, INT, MPI.PROC_NULL, 0);
    says(comm.recv(one.raw(), 1, INT, MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
    says(comm.probe(MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
    holds(array(BLANK), one);
  }
}
