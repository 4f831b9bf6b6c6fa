package dev.ucc.mpi.core;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A program's array or NIO buffer from an element on. A datatype may reach back from there.
 *
 * <p>The JDK does not say what a direct buffer is a slice of, so this class remembers that for as
 * long as the slice lives.
 */
public record BufferOffset(Object whole, int offset) {
  private static final class Slices {
    static final Map<Identity, BufferOffset> ORIGINS = new ConcurrentHashMap<>();
    static final Cleaner CLEANER = Cleaner.create();
  }

  /** Stands for one buffer, where buffers themselves are equal if their contents are. */
  private static final class Identity extends WeakReference<Buffer> {
    private final int hash;

    Identity(Buffer buffer) {
      super(buffer);
      hash = System.identityHashCode(buffer);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Identity that && get() != null && that.refersTo(get()));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** Returns what to give a call for a buffer from an element on. */
  public static @Nullable Object of(@Nullable Object buffer, int offset) {
    return (offset == 0 || buffer == null) ? buffer : new BufferOffset(buffer, offset);
  }

  /** Notes that a buffer views another from an element on, and returns it. */
  public static <T extends Buffer> T sliced(T slice, Buffer parent, int offset) {
    if (slice.isDirect()) {
      BufferOffset above = origin(parent);
      Identity key = new Identity(slice);
      Slices.ORIGINS.put(key, new BufferOffset(above.whole, above.offset + offset));
      Slices.CLEANER.register(slice, () -> Slices.ORIGINS.remove(key));
    }
    return slice;
  }

  /** Returns all that is known to be the program's memory around a call's buffer. */
  static BufferOffset origin(Object data) {
    if (data instanceof BufferOffset known) {
      return known;
    } else if (data instanceof Buffer nio && nio.hasArray()) {
      return new BufferOffset(nio.array(), nio.arrayOffset());
    }
    BufferOffset found =
        (data instanceof Buffer nio && nio.isDirect())
            ? Slices.ORIGINS.get(new Identity(nio))
            : null;
    return found != null ? found : new BufferOffset(data, 0);
  }
}
