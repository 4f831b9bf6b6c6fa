package mpi;

import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.ObjectMessages;
import dev.ucc.mpi.core.ObjectSlots;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed, or the end of a request. */
public class Status {
  /** The sender's rank. */
  public int source;

  /** The message's tag. */
  public int tag;

  /** The request's place in the array that was waited for or tested, or {@link MPI#UNDEFINED}. */
  public int index;

  /** The items that were received. After a probe, use {@link #Get_count}. */
  public int count;

  /** The elements that were received. After a probe, use {@link #Get_elements}. */
  public int numEls;

  private final long bytes;
  private final boolean cancelled;

  /** Creates the status of no message. */
  public Status() {
    this(Completion.EMPTY, null);
  }

  /** Takes the type that was received, if one was. */
  Status(Completion end, @Nullable Datatype type) {
    source = Values.fromCore(end.source());
    tag = Values.fromCore(end.tag());
    index = Values.fromCore(end.index());
    bytes = end.bytes();
    cancelled = end.cancelled();
    if (type != null) {
      count = items(type);
      numEls = elements(type);
    }
  }

  /** Returns the number of items, or {@link MPI#UNDEFINED} if it is not a whole number. */
  public int Get_count(Datatype datatype) {
    return items(datatype);
  }

  /** Returns the number of elements, which may end within an item. */
  public int Get_elements(Datatype datatype) {
    return elements(datatype);
  }

  private int items(Datatype type) {
    return Values.fromCore(Datatype.layout(type).countIn(length(type)));
  }

  private int elements(Datatype type) {
    return Values.fromCore(Datatype.layout(type).inBaseElements(length(type)));
  }

  private long length(Datatype type) {
    return ObjectSlots.areHeldBy(type) ? Math.max(0, bytes - ObjectMessages.HEADER_BYTES) : bytes;
  }

  /** Returns whether the receive was withdrawn. */
  public boolean Test_cancelled() {
    return cancelled;
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}
}
