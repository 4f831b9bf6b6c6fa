package dev.ucc.spi;

import dev.ucc.DeviceStream;
import java.io.IOException;

/**
 * A collective that was handed to a device, which runs it on its own. It need carry no signature:
 * the core compares those over the host's links meanwhile.
 */
public interface TlLaunch extends AutoCloseable {
  /**
   * Returns whether it is in the device's queue, so that a stream can wait for it. When that
   * changes on another thread, call {@link TlEnvironment#wakeup}.
   */
  boolean isEnqueued() throws IOException;

  /** Returns whether the result is in place. Any exception here fails the team. */
  boolean isComplete() throws IOException;

  /** Puts a stream's later work after it. The user's thread calls this, once it is enqueued. */
  void makeWait(DeviceStream stream) throws IOException;

  /**
   * Releases it. If it is not complete then the team has failed: stop the device's work, so that
   * the buffers are not touched after this returns.
   */
  @Override
  void close();
}
