package dev.ucc.tl.shm;

/**
 * A team's file: a part for each member in turn.
 *
 * <pre>
 *    0  steps that it has consumed
 *  128  steps whose loans it has vouched for
 *  256  1 if it can read its peers' memory
 * 4096  16 cells of 2 KiB, used round-robin, one a step
 *       4 slots of slotBytes, likewise, for data that does not fit a cell
 * </pre>
 *
 * A cell:
 *
 * <pre>
 *  0  the step's number plus 1, written last
 *  8  the call's signature, three words
 * 32  up to 32 bytes of data, in the flag's cache line; or where larger data is: lender, offset, stride
 * 64  more data
 * </pre>
 *
 * <p>A member alone writes its part, except in a team of two. There the members trade cells and
 * slots after each round of them, so that each writes to the lines that it last read. Those are
 * still in its cache, which saves one of a line's two trips between the cores.
 *
 * @param trade 1 if the members trade, and else 0
 */
record SegmentLayout(int slotBytes, int trade) {
  private static final int CELL_BITS = 4;
  private static final int SLOT_BITS = 2;
  static final int CELLS = 1 << CELL_BITS;
  static final int SLOTS = 1 << SLOT_BITS;
  static final int MIN_SLOT_BYTES = 8 * 1024;
  static final int MAX_SLOT_BYTES = 128 * 1024;

  static final int LINE_BYTES = 64;

  static final long CONSUMED = 0;
  static final long VOUCHED = 128;
  static final long READS_PEERS = 256;

  static final long SIGNATURE = 8;
  static final long LENDER = 32;
  static final long LOAN_OFFSET = 40;
  static final long LOAN_STRIDE = 48;

  private static final int CELL_BYTES = 2048;
  private static final long FIRST_CELL = 4096;
  private static final long FIRST_SLOT = FIRST_CELL + CELLS * CELL_BYTES;

  /** Returns the layout with the largest slots that fits, or else the smallest. */
  static SegmentLayout fitting(long budgetBytes, int members) {
    long room =
        Math.max(1, (Math.min(budgetBytes, SharedMemory.MAX_BYTES) / members - FIRST_SLOT) / SLOTS);
    return new SegmentLayout(
        Math.clamp(Long.highestOneBit(room), MIN_SLOT_BYTES, MAX_SLOT_BYTES), members == 2 ? 1 : 0);
  }

  /** Returns the bytes of a chunk of pieces, which leaves out the one for its own member. */
  static long chunkBytes(long pieceBytes, int pieces) {
    return pieceBytes * Math.max(1, pieces - 1);
  }

  /** Returns where in a member's chunk a reader's piece starts. */
  static long pieceOffset(int member, int reader, long pieceBytes, int pieces) {
    return pieces == 1 ? 0 : pieceBytes * (reader > member ? reader - 1 : reader);
  }

  static boolean fitsCell(long bytes) {
    return bytes <= CELL_BYTES - LINE_BYTES;
  }

  /** Returns whether so much data takes just the cache line after the flag's. */
  static boolean isInSecondLine(long bytes) {
    return bytes > LINE_BYTES - LENDER && bytes <= LINE_BYTES;
  }

  long partBytes() {
    return FIRST_SLOT + (long) SLOTS * slotBytes;
  }

  long part(int rank) {
    return rank * partBytes();
  }

  long cell(int rank, long step) {
    return part(rank ^ ((int) (step >>> CELL_BITS) & trade))
        + FIRST_CELL
        + (step & (CELLS - 1)) * CELL_BYTES;
  }

  /** Returns where so many bytes of a step's data go. */
  long data(int rank, long step, long bytes) {
    if (fitsCell(bytes)) {
      // Data that began in the flag's line and went beyond would lose that line to readers twice.
      return cell(rank, step) + (bytes <= LINE_BYTES - LENDER ? LENDER : LINE_BYTES);
    }
    return part(rank ^ ((int) (step >>> SLOT_BITS) & trade))
        + FIRST_SLOT
        + (step & (SLOTS - 1)) * slotBytes;
  }
}
