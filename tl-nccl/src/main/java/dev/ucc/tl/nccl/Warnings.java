package dev.ucc.tl.nccl;

/** Reports what no call can throw, through the library's logger. */
final class Warnings {
  private Warnings() {}

  static void warn(String message) {
    System.getLogger("dev.ucc").log(System.Logger.Level.WARNING, message);
  }
}
