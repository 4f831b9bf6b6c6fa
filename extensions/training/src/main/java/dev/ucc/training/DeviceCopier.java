package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the host read and write a buffer wherever it is. Device memory is copied by a message to
 * oneself, in a context of one rank, which also works between a manager's steps.
 */
final class DeviceCopier implements AutoCloseable {
  private final @Nullable DeviceStream stream;
  private @Nullable Context context;
  private MemorySegment staging = MemorySegment.NULL;

  DeviceCopier(@Nullable DeviceStream stream) {
    this.stream = stream;
  }

  static boolean isOnHost(Buffer buffer) {
    return buffer.memoryType().equals(MemoryType.HOST);
  }

  /** Puts a call on device memory after the work of the program's stream. */
  Collective ordered(Collective call, Buffer buffer) {
    return stream == null || isOnHost(buffer) ? call : call.withStream(stream);
  }

  /** Waits until the program's stream has finished with a buffer. */
  void awaitStream(Buffer buffer) {
    if (stream != null && !isOnHost(buffer)) {
      self().run(ordered(Collective.broadcast(buffer, 0), buffer));
    }
  }

  /** Returns the buffer's bytes: its own, or a copy that is valid until the next read. */
  MemorySegment read(Buffer buffer) {
    if (isOnHost(buffer)) {
      return buffer.segment();
    } else if (staging.byteSize() < buffer.byteSize()) {
      staging = Arena.ofAuto().allocate(buffer.byteSize(), Long.BYTES);
    }
    MemorySegment copy = staging.asSlice(0, buffer.byteSize());
    awaitStream(buffer);
    self().sendReceive(buffer, 0, 0, Buffer.of(copy, buffer.type()), 0, 0);
    return copy;
  }

  /** Makes changes to what {@link #read} has returned take effect. */
  void write(Buffer buffer, MemorySegment changed) {
    if (!isOnHost(buffer)) {
      self().sendReceive(Buffer.of(changed, buffer.type()), 0, 0, buffer, 0, 0);
    }
  }

  private Team self() {
    if (context == null) {
      context =
          Ucc.builder()
              .set("UCC_STATUS", "no")
              .set("UCC_TRACE_FILE", "")
              .set("UCC_PROFILE", "no")
              .join(0, 1, List::of)
              .build();
    }
    return context.world();
  }

  @Override
  public void close() {
    if (context != null) {
      context.close();
    }
  }
}
