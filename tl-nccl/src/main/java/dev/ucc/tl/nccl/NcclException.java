package dev.ucc.tl.nccl;

import java.io.IOException;

/** NCCL has answered with an error. */
final class NcclException extends IOException {
  private static final long serialVersionUID = 1;

  private final int result;

  NcclException(String message, int result) {
    super(message);
    this.result = result;
  }

  /** Returns whether it is what NCCL says when a peer has died or aborted. */
  boolean mayBeEcho() {
    return result == Nccl.REMOTE_ERROR || result == Nccl.SYSTEM_ERROR;
  }
}
