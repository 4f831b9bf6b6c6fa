package dev.ucc.bench.compare;

import java.io.Serial;

/** Says, in words for the user, why the comparison cannot go on. */
final class CompareException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  CompareException(String message) {
    super(message);
  }
}
