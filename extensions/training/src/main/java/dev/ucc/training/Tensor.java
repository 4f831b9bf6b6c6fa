package dev.ucc.training;

import dev.ucc.Buffer;

/**
 * A framework's array whose memory may move, or can be reached only through a copy. For one that
 * stays where it is, a {@link Buffer} is enough.
 */
@FunctionalInterface
public interface Tensor {
  /**
   * Returns the current contents: a view, or a copy that is brought up to date. The type and the
   * count never change. Return the same object while the memory is the same, since calls are
   * prepared anew for another.
   */
  Buffer buffer();

  /** Is told that the last {@link #buffer} has been written, so that a copy can be copied back. */
  default void written() {}
}
