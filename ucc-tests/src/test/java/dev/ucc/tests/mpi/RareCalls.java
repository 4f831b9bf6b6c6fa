package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Status;

/** Buffered sends, matched probes, attributes, hints, and the memory that a call may reach. */
final class RareCalls extends Cases {
  private static final int LARGE = 100_000;

  RareCalls(Intracomm comm) throws MPIException {
    super(comm);
  }

  @Override
  void run() throws MPIException {
    bufferedSendsAndMatchedProbes();
    attributesAndHints();
    memory();
    groupsMatchByTag();
    Status status = new Status();
    status.setElements(INT, 3);
    status.setCancelled(true);
    same(List.of(12, true), List.of(status.getCount(MPI.PACKED), status.isCancelled()));
    Count count = new Count(0);
    count.setCount(1L << 33);
    status.setElementsX(MPI.DOUBLE_INT, count);
    Count again = status.getElementsX(MPI.DOUBLE_INT);
    same(
        true,
        again.equals(count) && again.compareTo(count) == 0 && again.hashCode() == count.hashCode());
    same(1L << 33, again.getCount());
    same(array(3, 1), array(MPI.getVersion().getVersion(), MPI.getVersion().getSubVersion()));
    same(true, MPI.getLibVersion().startsWith("UCC"));
    MPI.pControl(0, null);
    same(
        List.of("" + rank, "" + size),
        List.of(System.getenv("OMPI_COMM_WORLD_RANK"), System.getenv("OMPI_COMM_WORLD_SIZE")));
  }

  /** Every rank sends three long messages before any receives. */
  private void bufferedSendsAndMatchedProbes() throws MPIException {
    byte[] attached = new byte[3 * (4 * LARGE + MPI.BSEND_OVERHEAD)];
    MPI.attachBuffer(attached);
    IntBuffer out = IntBuffer.wrap(data(rank, LARGE));
    comm.bSend(out, LARGE, INT, next, 1);
    comm.ibSend(out.put(0, 2), LARGE, INT, next, 2).waitFor();
    Prequest third = comm.bSendInit(out.put(0, 3), LARGE, INT, next, 3);
    third.start();
    third.waitFor();
    out.put(0, BLANK);
    Message first = new Message();
    Message second = new Message();
    same(LARGE, first.mProbe(previous, MPI.ANY_TAG, comm).getCount(INT));
    while (second.imProbe(previous, MPI.ANY_TAG, comm) == null) {
      Thread.onSpinWait();
    }
    int[] in = new int[LARGE];
    same(3, comm.recv(in, LARGE, INT, previous, MPI.ANY_TAG).getTag());
    same(3, in[0]);
    same(2, second.imRecv(IntBuffer.wrap(in), LARGE, INT).waitStatus().getTag());
    same(2, in[0]);
    same(previous, first.mRecv(in, LARGE, INT).getSource());
    same(data(previous, LARGE), in);
    same(true, first.isNull());
    first.mProbe(MPI.PROC_NULL, 0, comm);
    same(true, first.isNoProc());
    same(attached, MPI.detachBuffer());
    comm.barrier();
  }

  private void attributesAndHints() throws MPIException {
    Intracomm own = comm.iDup();
    own.getRequest().waitFor();
    own.setErrhandler(MPI.ERRORS_RETURN);
    own.callErrhandler(MPI.ERR_OTHER);
    int key = Comm.createKeyval();
    own.setAttr(key, "kept");
    Info hints = new Info();
    hints.set("a", "b");
    own.setInfo(hints);
    Comm copy = ((Comm) own).iDup();
    own.deleteAttr(key);
    same(
        Arrays.asList(null, "kept", "b"),
        Arrays.asList(own.getAttr(key), copy.getAttr(key), copy.getInfo().get("a")));
    same(null, own.dupWithInfo(new Info()).getInfo().get("a"));
    same(Integer.MAX_VALUE, own.getAttr(MPI.TAG_UB));
    Comm.freeKeyval(key);
    fails(MPI.ERR_KEYVAL, () -> copy.getAttr(key));
    int typeKey = Datatype.createKeyval();
    Datatype pair = Datatype.createContiguous(2, INT);
    pair.setAttr(typeKey, 2);
    same(2, pair.dup().getAttr(typeKey));
    pair.deleteAttr(typeKey);
    same(null, pair.getAttr(typeKey));
    Datatype.freeKeyval(typeKey);
    same("" + size, MPI.INFO_ENV.get("maxprocs"));
  }

  private void memory() throws MPIException {
    Intracomm self = MPI.COMM_SELF.dup();
    self.setErrhandler(MPI.ERRORS_RETURN);
    CharBuffer letter = MPI.newCharBuffer(1);
    self.sendRecv(MPI.newCharBuffer(1).put(0, 'x'), 2, MPI.BYTE, 0, 0, letter, 2, MPI.BYTE, 0, 0);
    same('x', letter.get(0));
    fails(MPI.ERR_TYPE, () -> self.allReduce(new int[2], 1, MPI.DOUBLE, MPI.SUM));
    Datatype backwards = committed(Datatype.createVector(3, 1, -2, INT));
    for (IntBuffer numbers : List.of(MPI.newIntBuffer(8), IntBuffer.allocate(8))) {
      numbers.put(ints(8, i -> i));
      int[] got = new int[3];
      self.sendRecv(MPI.slice(MPI.slice(numbers, 1), 4), 1, backwards, 0, 0, got, 3, INT, 0, 0);
      same(array(5, 3, 1), got);
      same(1, numbers.position());
      fails(MPI.ERR_BUFFER, () -> self.send(MPI.slice(numbers, 3), 1, backwards, 0, 0));
    }
  }

  private void groupsMatchByTag() throws MPIException {
    Intracomm[] made = new Intracomm[2];
    for (int i = 0; i < 2; i++) {
      made[(i + rank) % 2] = comm.createGroup(comm.getGroup(), (i + rank) % 2);
    }
    for (Intracomm each : made) {
      int[] total = {1};
      each.allReduce(total, 1, INT, MPI.SUM);
      same(size, total[0]);
    }
  }
}
