package dev.ucc.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

/** Holds a stream's later work back until it is closed, by a word of pinned memory. */
final class Gate implements AutoCloseable {
  private final MemorySegment word;

  Gate(MemorySegment word) {
    this.word = word;
  }

  @Override
  public void close() {
    JAVA_INT.varHandle().setVolatile(word, 0L, 1);
  }
}
