package dev.ucc.spi;

import dev.ucc.CollectiveKind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One checked collective, as this rank sees it. Offsets and lengths are in bytes.
 *
 * <p>Every collective is told in blocks: this rank gives {@code sourceBytes(r)} at {@code
 * sourceOffset(r)} towards rank r's result, and takes {@code destinationBytes(r)} from rank r at
 * {@code destinationOffset(r)}. A buffer that is not divided is one block, the same for every r.
 */
public interface TlCall {
  /** Returns the collective. */
  CollectiveKind kind();

  /** Returns the type, the operator and all else that the call was selected by. */
  CallShape shape();

  /**
   * Returns the hold on the device, or null for host memory. On a device the segments are empty.
   */
  @Nullable DeviceCall device();

  /** Returns the source's address on its device, or 0 if this rank gives nothing. */
  long sourceAddress();

  /** Returns the destination's address on its device, or 0 if this rank takes nothing. */
  long destinationAddress();

  /** Returns the root's rank in the team, or 0 if the collective has none. */
  int root();

  /** Returns the memory to read, which is empty if this rank gives nothing. */
  MemorySegment source();

  /** Returns the memory to write, which is empty if this rank takes nothing. */
  MemorySegment destination();

  /** Returns where the block for a rank starts in the source. */
  long sourceOffset(int rank);

  /** Returns the length of the block for a rank. */
  long sourceBytes(int rank);

  /** Returns where the block from a rank starts in the destination. */
  long destinationOffset(int rank);

  /** Returns the length of the block from a rank. */
  long destinationBytes(int rank);

  /**
   * Returns whether source and destination share memory on this rank, in a way that the
   * collective's factory allows. Other ranks may differ.
   */
  boolean inPlace();

  /** Returns the arithmetic of a reduction. Other collectives have none, and throw. */
  Reducer reducer();

  /**
   * Returns word 0, 1 or 2 of the call's signature, which covers its number, collective, type,
   * operator, root, memory type and agreed count. Send them with all data, for a count of 0 too.
   */
  long signature(int word);

  /**
   * Checks the signature that came with a rank's data, before that data is used.
   *
   * @throws dev.ucc.CollectiveMismatchException if it differs; let that pass
   */
  void checkSignature(int rank, long word0, long word1, long word2);

  /**
   * Checks the length of a block whose count only its two ranks know, as in alltoallv.
   *
   * @throws dev.ucc.CollectiveMismatchException if they differ; let that pass
   */
  void checkLength(int rank, long sentBytes, long expectedBytes);
}
