package dev.ucc;

import java.io.Serializable;

/** A message was longer than the buffer, which holds its start. The team goes on working. */
public class MessageTruncatedException extends UccException {
  private static final long serialVersionUID = 1L;

  private record Sent(int source, int tag, long count, long bytes)
      implements Status, Serializable {}

  private final Sent status;

  /** Creates an exception whose message gives both lengths. */
  public MessageTruncatedException(String message, Status status) {
    super(message);
    this.status = new Sent(status.source(), status.tag(), status.count(), status.bytes());
  }

  /** Describes the whole message, as a probe would have. The buffer is full. */
  public Status status() {
    return status;
  }
}
