package dev.ucc.tl.nccl;

import dev.ucc.spi.TlCall;
import java.io.IOException;
import java.util.Arrays;

/**
 * A collective as grouped sends and receives, a block to and from each rank. NCCL copies a rank's
 * own block too, so that all is one kernel, which an abort stops.
 *
 * <p>An all-to-all in place sends from a copy in scratch memory. To bound that, every all-to-all
 * goes in rounds that take one piece of each block: a rank cannot know whether its peers are in
 * place.
 */
final class Exchange implements Work {
  /** The most that a round sends. */
  private static final long SCRATCH_BYTES = 256L << 20;

  record Block(long address, long bytes) {
    static final Block NONE = new Block(0, 0);

    /** Returns the length of the piece that starts at an offset, or 0 past the end. */
    long piece(long offset, long most) {
      return Math.clamp(bytes - offset, 0, most);
    }
  }

  private final Block[] sent;
  private final Block[] received;
  private final long pieceBytes;
  private final boolean copied;

  private Exchange(Block[] sent, Block[] received, int rank, long pieceBytes, boolean copied) {
    this.sent = sent;
    this.received = received;
    this.pieceBytes = pieceBytes;
    this.copied = copied;
    // Own blocks of different lengths are a mismatch, which the core reports.
    if (sent[rank].address() == received[rank].address()
        || sent[rank].bytes() != received[rank].bytes()) {
      sent[rank] = Block.NONE;
      received[rank] = Block.NONE;
    }
  }

  static Work alltoall(TlCall call, int rank) {
    long pieceBytes = Long.highestOneBit(SCRATCH_BYTES / call.shape().teamSize());
    return new Exchange(sources(call), destinations(call), rank, pieceBytes, call.inPlace());
  }

  static Work allgather(TlCall call, int rank) {
    return whole(sources(call), destinations(call), rank);
  }

  static Work gather(TlCall call, int rank) {
    return whole(only(sources(call), call.root()), destinations(call), rank);
  }

  static Work scatter(TlCall call, int rank) {
    return whole(sources(call), only(destinations(call), call.root()), rank);
  }

  private static Work whole(Block[] sent, Block[] received, int rank) {
    return new Exchange(sent, received, rank, Long.MAX_VALUE, false);
  }

  /** Returns the source's block for each rank. Those of an unused buffer are empty. */
  static Block[] sources(TlCall call) {
    Block[] blocks = new Block[call.shape().teamSize()];
    Arrays.setAll(
        blocks, r -> new Block(call.sourceAddress() + call.sourceOffset(r), call.sourceBytes(r)));
    return blocks;
  }

  private static Block[] destinations(TlCall call) {
    long start = call.destinationAddress();
    Block[] blocks = new Block[call.shape().teamSize()];
    Arrays.setAll(
        blocks, r -> new Block(start + call.destinationOffset(r), call.destinationBytes(r)));
    return blocks;
  }

  private static Block[] only(Block[] blocks, int root) {
    Block kept = blocks[root];
    Arrays.fill(blocks, Block.NONE);
    blocks[root] = kept;
    return blocks;
  }

  @Override
  public void enqueue(Communicator nccl) throws IOException {
    long longest = 0;
    for (int peer = 0; peer < sent.length; peer++) {
      longest = Math.max(longest, Math.max(sent[peer].bytes(), received[peer].bytes()));
    }
    for (long done = 0; done < longest; done += pieceBytes) {
      long offset = done;
      long[] from = copied ? copy(nccl, offset) : starts(offset);
      nccl.group(() -> transfer(nccl, from, offset));
    }
  }

  private long[] starts(long offset) {
    long[] starts = new long[sent.length];
    Arrays.setAll(starts, peer -> sent[peer].address() + offset);
    return starts;
  }

  /** Copies a round's pieces to scratch, and returns where each is. */
  private long[] copy(Communicator nccl, long offset) throws IOException {
    long total = 0;
    for (Block block : sent) {
      total += aligned(block.piece(offset, pieceBytes));
    }
    long next = nccl.scratch(total);
    long[] copies = new long[sent.length];
    for (int peer = 0; peer < sent.length; peer++) {
      long bytes = sent[peer].piece(offset, pieceBytes);
      if (bytes > 0) {
        nccl.copy(sent[peer].address() + offset, next, bytes);
        copies[peer] = next;
        next += aligned(bytes);
      }
    }
    return copies;
  }

  /** NCCL moves 16 bytes at a time where addresses allow it. */
  private static long aligned(long bytes) {
    return (bytes + 15) & -16;
  }

  private void transfer(Communicator nccl, long[] from, long offset) throws IOException {
    for (int peer = 0; peer < sent.length; peer++) {
      long out = sent[peer].piece(offset, pieceBytes);
      long in = received[peer].piece(offset, pieceBytes);
      if (out > 0) {
        nccl.send(from[peer], out, peer);
      }
      if (in > 0) {
        nccl.receive(received[peer].address() + offset, in, peer);
      }
    }
  }
}
