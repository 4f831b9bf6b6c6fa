package dev.ucc.core.progress;

/**
 * Why an operation has failed. The exception is made only when somebody asks for it, so failing
 * millions of operations takes no memory, and works while the heap is full.
 */
@FunctionalInterface
public interface Failure {
  RuntimeException toException(Operation failed);
}
