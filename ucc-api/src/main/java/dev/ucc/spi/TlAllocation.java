package dev.ucc.spi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** One member's part of {@link dev.ucc.Team#allocate}. */
public interface TlAllocation extends AutoCloseable {
  /** Returns the memory, which any thread may use until {@link #close}. */
  MemorySegment segment();

  /** Gains access to the other members' parts. The core calls it once all have reserved theirs. */
  void attach() throws IOException;

  /** Tells that every member has attached. */
  void attachAgreed();

  /** Frees this member's part. The other members free theirs when they like. */
  @Override
  void close();
}
