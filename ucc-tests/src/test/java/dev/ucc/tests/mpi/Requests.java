package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Non-blocking and persistent messages, and every way to wait for them. */
final class Requests extends Cases {
  private final IntBuffer out = MPI.newIntBuffer(1).put(0, rank);
  private final IntBuffer in = MPI.newIntBuffer(1);

  private interface Poll<T> {
    T get() throws MPIException;
  }

  private interface Waiting {
    void on(Request[] requests) throws MPIException;
  }

  Requests(Intracomm comm) throws MPIException {
    super(comm);
  }

  /** Polls for the first answer other than {@code none}. The test's deadline bounds it. */
  private static <T> T until(T none, Poll<T> poll) throws MPIException {
    T answer = poll.get();
    while (Objects.deepEquals(none, answer)) {
      LockSupport.parkNanos(100_000);
      answer = poll.get();
    }
    return answer;
  }

  private void arrived(Status status) throws MPIException {
    Messages.says(status, previous, 3, 1);
  }

  /** Has a message received, by a request that comes after a null one in its array. */
  private void receive(Waiting waiting) throws MPIException {
    in.put(0, BLANK);
    Request[] requests = {MPI.REQUEST_NULL, comm.iRecv(in, 1, INT, previous, 3)};
    same(false, requests[1].isNull());
    comm.iSend(out, 1, INT, next, 3).waitFor();
    waiting.on(requests);
    same(previous, in.get(0));
    same(true, requests[1].isNull());
  }

  @Override
  void run() throws MPIException {
    receive(r -> r[1].waitFor());
    receive(r -> arrived(r[1].waitStatus()));
    receive(r -> until(false, () -> r[1].test()));
    receive(r -> arrived(until(null, () -> r[1].testStatus())));
    receive(r -> Request.waitAll(r));
    receive(r -> arrived(Request.waitAllStatus(r)[1]));
    receive(r -> until(false, () -> Request.testAll(r)));
    receive(r -> arrived(until(null, () -> Request.testAllStatus(r))[1]));
    receive(r -> same(1, Request.waitAny(r)));
    receive(r -> same(1, Request.waitAnyStatus(r).getIndex()));
    receive(r -> same(1, until(MPI.UNDEFINED, () -> Request.testAny(r))));
    receive(r -> arrived(until(null, () -> Request.testAnyStatus(r))));
    receive(r -> same(array(1), Request.waitSome(r)));
    receive(r -> arrived(Request.waitSomeStatus(r)[0]));
    receive(r -> same(array(1), until(array(), () -> Request.testSome(r))));
    receive(r -> arrived(until(new Status[0], () -> Request.testSomeStatus(r))[0]));
    receive(
        r -> {
          arrived(until(null, () -> r[1].getStatus()));
          same(false, r[1].isNull());
          r[1].waitFor();
        });
    same(MPI.UNDEFINED, Request.waitAny(new Request[] {MPI.REQUEST_NULL}));
    pending();
    persistent(comm.sendInit(out, 1, INT, next, 3));
    persistent(comm.sSendInit(out, 1, INT, next, 3));
  }

  private void pending() throws MPIException {
    Request never = comm.iRecv(in, 1, INT, previous, 9);
    same(false, never.test());
    same(null, never.testStatus());
    never.cancel();
    same(true, never.waitStatus().isCancelled());

    Request synchronous = comm.isSend(out, 1, INT, next, 3);
    comm.barrier();
    same(false, synchronous.test());
    comm.barrier();
    arrived(comm.recv(in, 1, INT, previous, 3));
    synchronous.waitFor();

    comm.iSend(out, 1, INT, next, 3).free();
    arrived(comm.recv(in, 1, INT, previous, 3));
  }

  private void persistent(Prequest send) throws MPIException {
    Prequest receive = comm.recvInit(in, 1, INT, previous, 3);
    for (int round = 0; round < 4; round++) {
      out.put(0, rank + round);
      if (round % 2 == 0) {
        Prequest.startAll(new Prequest[] {receive, send});
      } else {
        receive.start();
        send.start();
      }
      arrived(Request.waitAllStatus(new Request[] {receive, send})[0]);
      same(previous + round, in.get(0));
    }
    same(false, send.isNull());
    send.free();
    receive.free();
    same(true, send.isNull());
  }
}
