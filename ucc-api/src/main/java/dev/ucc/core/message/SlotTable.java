package dev.ucc.core.message;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives things small numbers while they are in use. Adding and removing take constant time, and
 * allocate nothing once there is room.
 *
 * @param <T> what is kept
 */
final class SlotTable<T> {
  private static final int FIRST_SIZE = 8;

  private @Nullable Object[] items = new Object[FIRST_SIZE];

  /** From {@link #size} on, the numbers that are free. */
  private int[] numbers = numbered(new int[FIRST_SIZE], 0);

  private int size;

  int add(T item) {
    if (size == items.length) {
      resize(2 * size);
    }
    int slot = numbers[size++];
    items[slot] = item;
    return slot;
  }

  /** Frees a number. This allocates nothing. */
  void remove(int slot) {
    items[slot] = null;
    numbers[--size] = slot;
  }

  /** Forgets everything. No number is given or freed afterwards. */
  void clear() {
    Arrays.fill(items, null);
  }

  private void resize(int length) {
    int[] resized = numbered(new int[length], size);
    items = Arrays.copyOf(items, length);
    numbers = resized;
  }

  private static int[] numbered(int[] numbers, int from) {
    for (int slot = from; slot < numbers.length; slot++) {
      numbers[slot] = slot;
    }
    return numbers;
  }

  /** Returns what has that number, or null for any other number. */
  @SuppressWarnings("unchecked") // Only add stores anything.
  @Nullable T get(long slot) {
    return slot >= 0 && slot < items.length ? (T) items[(int) slot] : null;
  }

  int size() {
    return size;
  }

  /** Returns a number above all that are in use. */
  int limit() {
    return items.length;
  }
}
