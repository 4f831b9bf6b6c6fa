package dev.ucc.managed.member;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A {@link MemberProtocol} behind a lock, whose futures and listener run once the lock is released.
 */
final class SharedMember {
  private final List<Runnable> effects = new ArrayList<>();
  private final MemberProtocol member;

  SharedMember(Function<Executor, MemberProtocol> factory) {
    member = factory.apply(effects::add);
  }

  void run(Consumer<MemberProtocol> action) {
    call(
        m -> {
          action.accept(m);
          return true;
        });
  }

  <T> T call(Function<MemberProtocol, T> action) {
    T result;
    List<Runnable> due;
    synchronized (this) {
      result = action.apply(member);
      due = List.copyOf(effects);
      effects.clear();
    }
    due.forEach(Runnable::run);
    return result;
  }
}
