package dev.ucc.net;

import java.io.IOException;

/** What answered will never admit this rank, so trying the same address again is pointless. */
public final class Rejection extends IOException {
  private static final long serialVersionUID = 1L;

  Rejection(String message) {
    super(message);
  }
}
