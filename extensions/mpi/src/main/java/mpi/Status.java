package mpi;

import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.TypeLayout;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed, or the end of a request. */
public final class Status {
  private final int source;
  private final int tag;
  private final int index;
  private long bytes;
  private boolean cancelled;

  /** Creates the status of no message. */
  public Status() {
    this(Completion.EMPTY);
  }

  Status(Completion end) {
    source = end.source();
    tag = end.tag();
    index = end.index();
    bytes = end.bytes();
    cancelled = end.cancelled();
  }

  static @Nullable Status of(@Nullable Completion end) {
    return end == null ? null : new Status(end);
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
    return Datatype.layout(datatype).countIn(bytes);
  }

  /** Returns the number of basic elements, which may end within an item. */
  public int getElements(Datatype datatype) throws MPIException {
    return TypeLayout.narrow(Datatype.layout(datatype).elementsIn(bytes));
  }

  /** As {@link #getElements}, beyond an int. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    return new Count(Datatype.layout(datatype).elementsIn(bytes));
  }

  /** Sets what {@link #getElements} returns. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** As {@link #setElements}, beyond an int. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    TypeLayout layout = Datatype.layout(datatype);
    bytes = Raise.from(() -> layout.bytesOf(count.getCount()));
  }

  /** Sets what {@link #isCancelled} returns. */
  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }
}
