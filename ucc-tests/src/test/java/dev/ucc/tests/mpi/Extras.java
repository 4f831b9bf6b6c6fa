package dev.ucc.tests.mpi;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The environment, names and hints. */
final class Extras extends Cases {
  Extras(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    environment();
  }

  private void environment() throws MPIException {
    double before = MPI.wtime();
    long startNanos = System.nanoTime();
    comm.barrier();
    long nanos = System.nanoTime() - startNanos;
    same(true, MPI.wtick() > 0 && MPI.wtime() - before >= nanos / 1e9 - 1e-6);
    same(false, MPI.getProcessorName().isBlank());
  }
}
