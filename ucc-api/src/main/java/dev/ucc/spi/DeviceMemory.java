package dev.ucc.spi;

import dev.ucc.DeviceStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One context's access to a kind of memory that the JVM cannot read. With it the core stages, in
 * chunks through the host, every call that no transport serves on that memory.
 */
public interface DeviceMemory extends AutoCloseable {
  /** A call's buffer. An unused one has no bytes. */
  record Range(long address, long bytes) {}

  /**
   * Takes note of a call, on the thread that makes it: of the buffers' device, and of the work that
   * is on the stream now, after which the call must start.
   *
   * @param stream null for the default stream
   * @throws IllegalArgumentException if a range is not this kind of memory, or not on one device
   */
  DeviceCall begin(Range source, Range destination, @Nullable DeviceStream stream)
      throws IOException;

  /** Releases what is pooled. Every call has been closed. */
  @Override
  void close();

  /** Returns how many devices this process sees. Only tools ask, such as {@code ucc perf}. */
  default int deviceCount() throws IOException {
    throw new IOException("this plugin cannot allocate its memory");
  }

  /** Allocates memory with any contents on a device, numbered from 0. Only tools ask. */
  default DeviceAllocation allocate(int device, long bytes) throws IOException {
    throw new IOException("this plugin cannot allocate its memory");
  }
}
