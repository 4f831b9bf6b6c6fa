package dev.ucc.bench.compare;

import java.io.Serial;

/** Says, in words for the user, why the comparison cannot go on. */
final class Failure extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }
}
