package dev.ucc;

/** A message was longer than the buffer, which holds its start. The team goes on working. */
public class MessageTruncatedException extends UccException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message gives both lengths. */
  public MessageTruncatedException(String message) {
    super(message);
  }
}
