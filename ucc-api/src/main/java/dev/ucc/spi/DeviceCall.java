package dev.ucc.spi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * One call's hold on its device. No method waits for the user's stream, and after {@link
 * DeviceMemory#begin} any thread may make the calls, a virtual one too.
 */
public interface DeviceCall extends AutoCloseable {
  /**
   * Returns whether the stream's earlier work, and all copies since, are complete. The core starts
   * its first copy only after this has said so, and so no copy is ever stuck behind a user's work.
   */
  boolean isIdle() throws IOException;

  /**
   * Returns host memory that copies are quick with, of at least so many bytes. The core asks only
   * while idle, and then no longer uses what an earlier call of this returned.
   */
  MemorySegment staging(long bytes) throws IOException;

  /** Starts to copy from the device to an offset in the staging memory. */
  void copyToHost(long address, long offset, long bytes) throws IOException;

  /** Starts to copy from an offset in the staging memory to the device. */
  void copyToDevice(long offset, long address, long bytes) throws IOException;

  /** Ends the hold, after any copy that is still under way. */
  @Override
  void close();
}
