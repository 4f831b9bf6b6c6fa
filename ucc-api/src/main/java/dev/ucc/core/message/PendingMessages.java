package dev.ucc.core.message;

import dev.ucc.core.failure.WatchedMessages;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Operation;
import dev.ucc.core.progress.Pool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A team's unfinished sends and receives, and the finished ones that are kept for reuse. */
public final class PendingMessages extends WatchedMessages {
  final Pool<SendOperation> spareSends = new Pool<>();
  final Pool<ReceiveOperation> spareReceives = new Pool<>();
  private final SlotTable<MessageOperation> all = new SlotTable<>();
  private int sends;
  final MessageTrace trace;

  public PendingMessages(MessageTrace trace) {
    this.trace = trace;
  }

  int add(MessageOperation operation) {
    int slot = all.add(operation);
    sends += operation instanceof SendOperation ? 1 : 0;
    return slot;
  }

  void remove(MessageOperation operation) {
    all.remove(operation.slot);
    sends -= operation instanceof SendOperation ? 1 : 0;
    forget(operation);
  }

  void markActive(MessageOperation operation) {

    restartClocks(operation);
  }

  @Override
  public boolean isEmpty() {
    return all.size() == 0;
  }

  public boolean hasSends() {
    return sends > 0;
  }

  /** Returns the unfinished sends. */
  public List<Operation> sends() {
    List<Operation> found = new ArrayList<>();
    for (int slot = 0; found.size() < sends; slot++) {
      if (all.get(slot) instanceof SendOperation send) {
        found.add(send);
      }
    }
    return found;
  }

  /** Returns whether a thread waits for a send. */
  public boolean isSendAwaited() {
    return find(each -> each instanceof SendOperation && each.blocksACaller()) != null;
  }

  /** Ends the receives that a thread waits for and that nothing has matched. */
  public void failBlockedReceives(Failure failure) {
    for (int slot = 0; slot < all.limit(); slot++) {
      if (all.get(slot) instanceof ReceiveOperation receive && receive.blocksACaller()) {
        receive.withdraw(failure);
      }
    }
  }

  /** Returns one that another member depends on: a send, or a receive that has begun. */
  public @Nullable Operation owed() {
    return find(each -> each instanceof SendOperation || each.hasMoved());
  }

  /** Returns one that uses memory of that scope. */
  public @Nullable Operation using(MemorySegment.Scope scope) {
    return find(each -> each.memory().scope().equals(scope));
  }

  private @Nullable MessageOperation find(Predicate<MessageOperation> wanted) {
    for (int slot = 0; slot < all.limit() && all.size() > 0; slot++) {
      MessageOperation each = all.get(slot);
      if (each != null && wanted.test(each)) {
        return each;
      }
    }
    return null;
  }

  @Override
  public void failAll(Failure failure) {
    for (int slot = 0; slot < all.limit() && all.size() > 0; slot++) {
      MessageOperation each = all.get(slot);
      if (each != null) {
        each.close(failure);
      }
    }
  }
}
