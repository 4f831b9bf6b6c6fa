package dev.ucc.core.progress;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a bounded number of finished operations, so that a warm call allocates none. Call with the
 * progress lock held.
 *
 * @param <T> what is kept
 */
public final class Pool<T> {
  private static final int KEPT = 256;

  private @Nullable Object[] spare = new Object[2];
  private int size;

  @SuppressWarnings("unchecked") // Only give stores anything.
  public @Nullable T take() {
    if (size == 0) {
      return null;
    }
    T item = (T) spare[--size];
    spare[size] = null;
    return item;
  }

  public void give(T item) {
    if (size < spare.length || grow()) {
      spare[size++] = item;
    }
  }

  private boolean grow() {
    try {
      spare = size < KEPT ? Arrays.copyOf(spare, 2 * size) : spare;
    } catch (OutOfMemoryError _) {
      // The operation has ended well, and its caller must not be told otherwise.
    }
    return size < spare.length;
  }
}
