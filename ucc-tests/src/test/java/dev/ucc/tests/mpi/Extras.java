package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Freeable;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The environment, names, hints, packing and ready sends. */
final class Extras extends Cases {
  Extras(Intracomm comm) throws MPIException {
    super(comm);
  }

  /** More than the core lets a sender get ahead by default, and no receive until all have gone. */
  private void sendAhead() throws MPIException {
    int[] block = new int[4096];
    for (int i = 0; i < 100; i++) {
      block[0] = i;
      comm.send(block, block.length, MPI.INT, next, 0);
    }
    for (int i = 0; i < 100; i++) {
      comm.recv(block, block.length, MPI.INT, previous, 0);
      same(i, block[0]);
    }
  }

  @Override
  void run() throws MPIException {
    sendAhead();
    environment();
    names();
    hints();
    packing();
    readySends();
  }

  private void environment() throws MPIException {
    double before = MPI.wtime();
    long startNanos = System.nanoTime();
    comm.barrier();
    long nanos = System.nanoTime() - startNanos;
    same(true, MPI.wtick() > 0 && MPI.wtime() - before >= nanos / 1e9 - 1e-6);
    same(false, MPI.getProcessorName().isBlank());
    same(MPI.THREAD_SINGLE, MPI.queryThread());
    same(true, MPI.isThreadMain());
    same(false, comm.isInter());
    same(MPI.ERRORS_ARE_FATAL, comm.getErrhandler());
  }

  private void names() throws MPIException {
    same("MPI_COMM_WORLD", comm.getName());
    Comm copy = comm.dup();
    copy.setName("copy");
    same("copy", copy.getName());
    Freeable handle = copy;
    handle.free();
    Datatype type = INT.dup();
    type.setName("mine");
    same(List.of("mine", "MPI_INT"), List.of(type.getName(), INT.getName()));
  }

  private void hints() throws MPIException {
    Info info = new Info();
    info.set("key", "value");
    List<Info> copies = List.of(info.dup(), info.clone());
    info.delete("key");
    same(0, info.size());
    for (Info copy : copies) {
      same("value", copy.get(copy.getKey(0)));
      copy.free();
      same(true, copy.isNull());
    }
  }

  private void packing() throws MPIException {
    byte[] packed = new byte[comm.packSize(2, INT) + comm.packSize(1, MPI.DOUBLE)];
    int end =
        comm.pack(
            new double[] {rank},
            1,
            MPI.DOUBLE,
            packed,
            comm.pack(data(rank, 2), 2, INT, packed, 0));
    comm.sendRecvReplace(packed, end, MPI.BYTE, next, 0, previous, 0);
    int[] ints = new int[2];
    double[] real = new double[1];
    same(end, comm.unpack(packed, comm.unpack(packed, 0, ints, 2, INT), real, 1, MPI.DOUBLE));
    same(data(previous, 2), ints);
    same((double) previous, real[0]);
  }

  private void readySends() throws MPIException {
    IntBuffer out = MPI.newIntBuffer(3).put(data(rank, 3));
    IntBuffer in = MPI.newIntBuffer(3);
    Request[] receives = new Request[3];
    for (int i = 0; i < 3; i++) {
      receives[i] = comm.iRecv(MPI.slice(in, i), 1, INT, previous, 0);
    }
    comm.barrier();
    comm.rSend(out, 1, INT, next, 0);
    comm.irSend(MPI.slice(out, 1), 1, INT, next, 0).waitFor();
    Prequest send = comm.rSendInit(MPI.slice(out, 2), 1, INT, next, 0);
    send.start();
    send.waitFor();
    send.free();
    Status last = Request.waitAllStatus(receives)[2];
    same(array(MPI.SUCCESS, 1), array(last.getError(), last.getElements(INT)));
    holds(data(previous, 3), new Ints(in, in));
  }
}
