package mpi;

/** Describes a message that was received or probed, or the end of a request. */
public final class Status {
  static final Status EMPTY = new Status();
  static final Status CANCELLED = new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0, MPI.UNDEFINED, true);

  private final int source;
  private final int tag;
  private final long bytes;
  private final int index;
  private final boolean cancelled;

  /** Creates the status of no message. */
  public Status() {
    this(MPI.ANY_SOURCE, MPI.ANY_TAG, 0, MPI.UNDEFINED, false);
  }

  private Status(int source, int tag, long bytes, int index, boolean cancelled) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    this.index = index;
    this.cancelled = cancelled;
  }

  static Status of(dev.ucc.Status message) {
    int tag = message.source() == MPI.PROC_NULL ? MPI.ANY_TAG : message.tag();
    return new Status(message.source(), tag, message.bytes(), MPI.UNDEFINED, false);
  }

  Status at(int place) {
    return new Status(source, tag, bytes, place, cancelled);
  }

  /** Returns the sender's rank. */
  public int getSource() {
    return source;
  }

  /** Returns the message's tag. */
  public int getTag() {
    return tag;
  }

  /** Returns {@link MPI#SUCCESS}: a call that fails throws, and returns no status. */
  public int getError() {
    return MPI.SUCCESS;
  }

  /** Returns the request's place in the array that was waited for or tested. */
  public int getIndex() {
    return index;
  }

  /** Returns whether the receive was withdrawn. */
  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  /** Returns the number of items, or {@link MPI#UNDEFINED} if it is not a whole number. */
  public int getCount(Datatype datatype) throws MPIException {
    return live("getCount", datatype).countIn(bytes);
  }

  /** Returns the number of basic elements, which may end within an item. */
  public int getElements(Datatype datatype) throws MPIException {
    return live("getElements", datatype).elementsIn(bytes);
  }

  private static Datatype live(String call, Datatype type) throws MPIException {
    try {
      return Datatype.live(type);
    } catch (MPIException e) {
      throw MpiJob.raise(Errors.describe(call, e));
    }
  }
}
