package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may be beyond an int. */
@SuppressWarnings("ComparableType") // Open MPI's is comparable to any object.
public final class Count implements Comparable<Object> {
  private long count;

  /** Holds a number. */
  public Count(long count) {
    this.count = count;
  }

  /** Returns the number. */
  public long getCount() {
    return count;
  }

  /** Replaces the number. */
  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public int compareTo(Object other) {
    return Long.compare(count, ((Count) other).count);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count that && count == that.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
