package dev.ucc;

/**
 * A request with a result.
 *
 * @param <T> the type of the result
 */
public interface Pending<T> extends Request {
  /** Waits as {@link #await()} does, and returns the result. */
  T get();
}
