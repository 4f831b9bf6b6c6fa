package dev.ucc;

/** Describes a message that was received or probed. */
public interface Status {
  /** Returns the sender's rank in the team, or {@link Team#NO_RANK} if that was asked for. */
  int source();

  /** Returns the message's tag. */
  int tag();

  /** Returns the number of elements: of the buffer's type if received, the sender's if probed. */
  long count();

  /** Returns the message's length in bytes. */
  long bytes();
}
