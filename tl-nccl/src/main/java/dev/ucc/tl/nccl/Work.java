package dev.ucc.tl.nccl;

import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.TlCall;
import java.io.IOException;

/**
 * What one call puts on a communicator's stream. It holds copies of the call's addresses, because
 * the {@link Worker} runs it without the progress lock.
 */
interface Work {
  void enqueue(Communicator nccl) throws IOException;

  static Work allreduce(TlCall call) throws IOException {
    long from = call.sourceAddress();
    long to = call.destinationAddress();
    long bytes = call.sourceBytes(0);
    Reduction how = reductionOf(call);
    return nccl -> nccl.allreduce(from, to, bytes, how);
  }

  static Work reduce(TlCall call) throws IOException {
    long from = call.sourceAddress();
    long to = call.destinationAddress();
    long bytes = call.sourceBytes(0);
    int root = call.root();
    Reduction how = reductionOf(call);
    return nccl -> nccl.reduce(from, to, bytes, how, root);
  }

  static Work broadcast(TlCall call, int rank) {
    int root = call.root();
    long address = rank == root ? call.sourceAddress() : call.destinationAddress();
    long bytes = rank == root ? call.sourceBytes(0) : call.destinationBytes(0);
    return nccl -> nccl.broadcast(address, bytes, root);
  }

  static Work allgather(TlCall call) {
    long from = call.sourceAddress();
    long to = call.destinationAddress();
    long bytes = call.sourceBytes(0);
    return nccl -> nccl.allgather(from, to, bytes);
  }

  static Work reduceScatter(TlCall call, int rank) throws IOException {
    long from = call.sourceAddress();
    long bytes = call.destinationBytes(rank);
    Reduction how = reductionOf(call);
    return scattering(call, rank, (nccl, to) -> nccl.reduceScatter(from, to, bytes, how));
  }

  /** Reduces each block to its rank, in one group. */
  static Work reduceScatterv(TlCall call, int rank) throws IOException {
    Exchange.Block[] blocks = Exchange.sources(call);
    Reduction how = reductionOf(call);
    return scattering(
        call,
        rank,
        (nccl, to) ->
            nccl.group(
                () -> {
                  for (int root = 0; root < blocks.length; root++) {
                    Exchange.Block block = blocks[root];
                    if (block.bytes() > 0) {
                      nccl.reduce(block.address(), root == rank ? to : 0, block.bytes(), how, root);
                    }
                  }
                }));
  }

  /** A reduce-scatter that is yet to be told where its result goes. */
  interface Scattering {
    void enqueue(Communicator nccl, long to) throws IOException;
  }

  /** NCCL's "in place" is this rank's block. A result for the source's start goes by scratch. */
  private static Work scattering(TlCall call, int rank, Scattering reduction) {
    long to = call.destinationAddress();
    long bytes = call.sourceBytes(rank);
    if (!call.inPlace() || bytes == 0 || to == call.sourceAddress() + call.sourceOffset(rank)) {
      return nccl -> reduction.enqueue(nccl, to);
    }
    return nccl -> {
      long scratch = nccl.scratch(bytes);
      reduction.enqueue(nccl, scratch);
      nccl.copy(scratch, to, bytes);
    };
  }

  private static Reduction reductionOf(TlCall call) throws IOException {
    CallShape shape = call.shape();
    ReduceOp op = shape.op();
    Reduction how = op == null ? null : Reduction.of(shape.type(), op);
    if (how == null) {
      throw new IllegalStateException("nccl was selected for " + op + " of " + shape.type());
    } else if ((call.sourceAddress() | call.destinationAddress()) % how.elementBytes() != 0) {
      // The kernel would fault, and take the whole CUDA context with it.
      throw new IOException(
          "NCCL reduces %s only at addresses that are multiples of %d"
              .formatted(shape.type(), how.elementBytes()));
    }
    return how;
  }
}
