package dev.ucc.managed;

import dev.ucc.Pending;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A managed call, or a lazy future of its result. Waiting never throws for a failure: that goes to
 * {@link Manager#errored}, and the step does not commit.
 *
 * <p>A call and all futures made from it form one chain. The chain runs when someone waits on any
 * of them: after the call, on the waiting thread, each callback once, in the order of recording. A
 * failure skips the rest. {@link Manager#shouldCommit} runs what nobody has waited for.
 *
 * <p>For device buffers, what callbacks put on the stream that posted the call follows the call.
 * {@link #makeWait} runs the chain too, and its stream waits for the callbacks' work as well.
 *
 * @param <T> the type of the result
 */
public interface ManagedWork<T> extends Pending<Optional<T>> {
  /** Records a callback without running it, and returns the future of its result. */
  <U> ManagedWork<U> then(Function<? super T, ? extends @Nullable U> callback);

  /** Waits, and returns the result: empty if it failed, was skipped, or is null. */
  @Override
  Optional<T> get();
}
