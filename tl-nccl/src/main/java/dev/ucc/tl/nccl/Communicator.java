package dev.ucc.tl.nccl;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.tl.nccl.Nccl.Function;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A non-blocking communicator with its stream. Only its {@link Worker} calls it, with the device's
 * context current. Each method returns once its work is on the stream: NCCL allows neither another
 * call nor an event while it answers "in progress".
 */
final class Communicator {
  /** Some steps that may fail. */
  interface Steps {
    void run() throws IOException;
  }

  private final Nccl nccl;
  private final Steps pause;
  private final long stream;
  private final List<Long> scratches = new ArrayList<>();
  private long scratchBytes;
  private long comm;
  private boolean grouping;

  /** Takes what to do between two polls, which throws to give up. */
  Communicator(Nccl nccl, Steps pause) throws DriverException {
    this.nccl = nccl;
    this.pause = pause;
    stream = Driver.createStream();
  }

  long stream() {
    return stream;
  }

  void init(byte[] id, int rank, int size) throws IOException {
    int result = nccl.init(id, rank, size);
    comm = nccl.created();
    settle(Function.INIT, result);
  }

  /** Runs two tiny collectives to their end, since a broken path shows only under a kernel. */
  void probe() throws IOException {
    long bytes = Integer.BYTES;
    long address = scratch(bytes);
    allreduce(
        address,
        address,
        bytes,
        Objects.requireNonNull(Reduction.of(DataType.UINT8, ReduceOp.SUM)));
    broadcast(address, bytes, 0);
    while (!Driver.isIdle(stream)) {
      checkState();
      pause.run();
    }
    checkState();
  }

  void allreduce(long from, long to, long bytes, Reduction how) throws IOException {
    collective(Function.ALLREDUCE, from, to, how.count(bytes), how.type(), how.op());
  }

  void reduceScatter(long from, long to, long blockBytes, Reduction how) throws IOException {
    collective(Function.REDUCE_SCATTER, from, to, how.count(blockBytes), how.type(), how.op());
  }

  void broadcast(long address, long bytes, int root) throws IOException {
    collective(Function.BROADCAST, address, address, bytes, Nccl.UINT8, root);
  }

  private void collective(Function function, long from, long to, long count, int type, int how)
      throws IOException {
    settle(function, nccl.collective(function, from, to, count, type, how, comm, stream));
  }

  void reduce(long from, long to, long bytes, Reduction how, int root) throws IOException {
    settle(
        Function.REDUCE,
        nccl.reduce(from, to, how.count(bytes), how.type(), how.op(), root, comm, stream));
  }

  void allgather(long from, long to, long blockBytes) throws IOException {
    settle(Function.ALLGATHER, nccl.allgather(from, to, blockBytes, comm, stream));
  }

  void send(long from, long bytes, int peer) throws IOException {
    settle(Function.SEND, nccl.transfer(Function.SEND, from, bytes, peer, comm, stream));
  }

  void receive(long to, long bytes, int peer) throws IOException {
    settle(Function.RECV, nccl.transfer(Function.RECV, to, bytes, peer, comm, stream));
  }

  /** Makes calls that must progress together. */
  void group(Steps calls) throws IOException {
    check(Function.GROUP_START.symbol, nccl.call(Function.GROUP_START));
    int result;
    grouping = true;
    try {
      calls.run();
    } finally {
      grouping = false;
      result = nccl.call(Function.GROUP_END);
    }
    settle(Function.GROUP_END, result);
  }

  void copy(long from, long to, long bytes) throws DriverException {
    Driver.copyOnDevice(to, from, bytes, stream);
  }

  /**
   * Returns device memory for the next work on the stream. What it outgrows is kept to the end,
   * since freeing waits for the whole device; doubling bounds that at the last size.
   */
  long scratch(long bytes) throws DriverException {
    if (bytes > scratchBytes) {
      long size = CudaDevice.roundUp(bytes);
      scratches.add(Driver.allocate(size));
      scratchBytes = size;
    }
    return scratches.getLast();
  }

  /** Throws if NCCL has met an error in the background. */
  void checkState() throws NcclException {
    check("NCCL", nccl.state(comm));
  }

  private void settle(Function function, int first) throws IOException {
    int result = first == Nccl.IN_PROGRESS && !grouping ? nccl.state(comm) : first;
    while (result == Nccl.IN_PROGRESS && !grouping) {
      pause.run();
      result = nccl.state(comm);
    }
    check(function.symbol, result);
  }

  private void check(String what, int result) throws NcclException {
    if (result != Nccl.SUCCESS && result != Nccl.IN_PROGRESS) {
      throw nccl.failure(what, result, comm);
    }
  }

  /** Ends it cleanly. Destroying blocks until this host's other ranks have ended theirs. */
  void finish() throws IOException {
    settle(Function.FINALIZE, nccl.call(Function.FINALIZE, comm));
    long destroyed = comm;
    comm = 0;
    check(Function.DESTROY.symbol, nccl.call(Function.DESTROY, destroyed));
  }

  /**
   * Aborts it unless it has finished, waits for the stream to drain, and frees the rest.
   *
   * @param drained runs before the freeing, which waits for the whole device
   */
  void release(Runnable drained) throws IOException {
    int aborted = comm == 0 ? Nccl.SUCCESS : nccl.call(Function.ABORT, comm);
    comm = 0;
    try {
      Backoff backoff = new Backoff();
      while (!Driver.isIdle(stream)) {
        backoff.pause();
      }
      drained.run();
      for (long scratch : scratches) {
        Driver.free(scratch);
      }
    } finally {
      Driver.destroyStream(stream);
    }
    check(Function.ABORT.symbol, aborted);
  }
}
