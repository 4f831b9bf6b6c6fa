package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Each bad argument has its error class, and leaves the communicator whole. */
final class BadArguments extends Cases {
  private final int[] two = new int[2];
  private final IntBuffer direct = MPI.newIntBuffer(2);

  BadArguments(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
    comm.setErrhandler(MPI.ERRORS_RETURN);
    buffers();
    ranksAndTags();
    handles();
    grids();
    truncation();
    int[] one = {1};
    comm.allReduce(one, 1, INT, MPI.SUM);
    same(size, one[0]);
  }

  private void buffers() throws MPIException {
    int[] ones = ints(size, _ -> 1);
    fails(MPI.ERR_COUNT, () -> comm.bcast(two, -1, INT, 0));
    fails(MPI.ERR_COUNT, () -> comm.bcast(two, 3, INT, 0));
    fails(MPI.ERR_COUNT, () -> comm.send(two, Integer.MAX_VALUE, INT, next, 0));
    fails(MPI.ERR_COUNT, () -> comm.iRecv(direct, 3, INT, next, 0));
    fails(MPI.ERR_COUNT, () -> comm.allReduce(new int[3], two, 3, INT, MPI.SUM));
    fails(MPI.ERR_COUNT, () -> comm.allGather(two, 2, INT, new int[2 * size - 1], 2, INT));
    fails(MPI.ERR_COUNT, () -> comm.allGatherv(new int[size], ones, ints(size, r -> r + 1), INT));
    fails(MPI.ERR_COUNT, () -> comm.reduceScatterBlock(new int[size], 2, INT, MPI.SUM));
    fails(
        MPI.ERR_COUNT, () -> comm.bcast(two, 1, committed(Datatype.createVector(2, 1, 2, INT)), 0));
    fails(MPI.ERR_ARG, () -> comm.allGatherv(new int[size], new int[size - 1], ones, INT));
    fails(MPI.ERR_ARG, () -> comm.reduceScatter(two, null, INT, MPI.SUM));
    fails(MPI.ERR_BUFFER, () -> comm.bcast(null, 1, INT, 0));
    fails(MPI.ERR_BUFFER, () -> comm.bcast("text", 1, MPI.CHAR, 0));
    fails(MPI.ERR_BUFFER, () -> comm.recv(direct.asReadOnlyBuffer(), 1, INT, next, 0));
    fails(MPI.ERR_TYPE, () -> comm.allReduce(two, 1, MPI.DOUBLE, MPI.SUM));
    fails(MPI.ERR_TYPE, () -> comm.bcast(two, 1, null, 0));
    fails(MPI.ERR_TYPE, () -> comm.bcast(two, 1, Datatype.createContiguous(2, INT), 0));
    fails(MPI.ERR_OP, () -> comm.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
    fails(MPI.ERR_OP, () -> comm.allReduce(two, 2, INT, MPI.MINLOC));
    fails(MPI.ERR_OP, () -> comm.allReduce(two, 2, INT, null));
    ByteBuffer swapped =
        ByteBuffer.allocateDirect(8)
            .order(
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
                    ? ByteOrder.LITTLE_ENDIAN
                    : ByteOrder.BIG_ENDIAN);
    fails(MPI.ERR_BUFFER, () -> comm.allReduce(swapped, 1, INT, MPI.SUM));
    fails(MPI.ERR_BUFFER, () -> comm.scan(two, MPI.slice(swapped, 4), 1, INT, MPI.MAX));
    fails(MPI.ERR_BUFFER, () -> Comm.reduceLocal(swapped, two, 1, MPI.INT2, MPI.MINLOC));
    comm.allReduce(swapped.putInt(0, 200), 1, INT, MPI.BOR);
    comm.allReduce(swapped, 8, MPI.BYTE, MPI.MAX);
    same(200, swapped.getInt(0));
  }

  private void ranksAndTags() {
    fails(MPI.ERR_RANK, () -> comm.send(two, 1, INT, size, 0));
    fails(MPI.ERR_RANK, () -> comm.send(two, 1, INT, MPI.ANY_SOURCE, 0));
    fails(MPI.ERR_RANK, () -> comm.recv(two, 1, INT, -9, 0));
    fails(MPI.ERR_RANK, () -> comm.iProbe(size, 0));
    fails(MPI.ERR_RANK, () -> comm.sendRecvReplace(two, 1, INT, next, 0, size, 0));
    fails(MPI.ERR_RANK, () -> comm.getGroup().incl(array(size)));
    fails(MPI.ERR_TAG, () -> comm.send(two, 1, INT, next, MPI.ANY_TAG));
    fails(MPI.ERR_TAG, () -> comm.recvInit(direct, 1, INT, next, -9));
    fails(MPI.ERR_ROOT, () -> comm.bcast(two, 1, INT, size));
    fails(MPI.ERR_ROOT, () -> comm.iGather(direct, 1, INT, -1));
  }

  private void handles() throws MPIException {
    Intracomm freed = comm.dup();
    freed.free();
    fails(MPI.ERR_COMM, freed::barrier);
    fails(MPI.ERR_COMM, comm::free);
    Group group = comm.getGroup();
    group.free();
    fails(MPI.ERR_GROUP, () -> comm.create(group));
    fails(MPI.ERR_TYPE, INT::free);
    fails(MPI.ERR_COUNT, () -> Datatype.createVector(-1, 1, 1, INT));
    fails(MPI.ERR_ARG, () -> comm.split(-9, 0));
  }

  private void grids() throws MPIException {
    fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, array(2, 0)));
    fails(MPI.ERR_ARG, () -> comm.createCart(array(size + 1), new boolean[1], false));
    CartComm line = comm.createCart(array(size), new boolean[1], false);
    fails(MPI.ERR_RANK, () -> line.getCoords(size));
    fails(MPI.ERR_ARG, () -> line.getRank(array(size)));
    line.free();
  }

  private void truncation() throws MPIException {
    for (int count : array(3, 100_000)) {
      Request send = comm.iSend(MPI.newIntBuffer(count), count, INT, next, 0);
      fails(MPI.ERR_TRUNCATE, () -> comm.recv(two, 2, INT, previous, 0));
      send.waitFor();
      Request receive = comm.iRecv(direct, 2, INT, previous, 0);
      comm.send(new int[count], count, INT, next, 0);
      fails(MPI.ERR_TRUNCATE, receive::waitFor);
    }
  }
}
