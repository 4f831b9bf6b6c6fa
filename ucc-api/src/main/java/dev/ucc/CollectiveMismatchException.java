package dev.ucc;

/** Ranks made different calls: another collective, count, type, operator, root or order. */
public class CollectiveMismatchException extends UccException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message shows both calls. */
  public CollectiveMismatchException(String message) {
    super(message);
  }
}
