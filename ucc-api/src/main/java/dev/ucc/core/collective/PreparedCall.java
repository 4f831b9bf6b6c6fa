package dev.ucc.core.collective;

import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.RequestHandle;

/** A checked collective. Its public methods take the progress lock themselves. */
final class PreparedCall implements Plan {
  private final Engine engine;
  private final CallQueue queue;
  private final Collective collective;

  /** The call of the last run, or of the next. */
  private Call call;

  /** Whether no request looks at that call any more, so that it can run again. */
  private boolean free = true;

  PreparedCall(Engine engine, CallQueue queue, Collective collective) {
    this.engine = engine;
    this.queue = queue;
    this.collective = collective;
    call = queue.prepare(collective, this::release);
  }

  @Override
  public void run() {
    engine.enter();
    try {
      Call taken = take();
      queue.run(taken);
      taken.recycle();
    } finally {
      engine.exit();
    }
  }

  @Override
  public Request post() {
    engine.enter();
    try {
      return queue.post(take());
    } finally {
      engine.exit();
    }
  }

  @Override
  public Request repost(Request ended) {
    engine.enter();
    try {
      return ended instanceof RequestHandle handle && handle.isFreeFor(engine)
          ? queue.post(take(), handle)
          : queue.post(take());
    } finally {
      engine.exit();
    }
  }

  private Call take() {
    if (!call.isReached()) {
      throw new IllegalStateException(
          collective.kind() + ": this plan is still running; wait for it before starting it again");
    } else if (!free) {
      // A request outlives its run, and this one has not been asked for its outcome.
      call = queue.rebind(collective, this::release);
    }
    free = false;
    return call;
  }

  @SuppressWarnings("ReferenceEquality") // A call equals only itself.
  private void release(Call ended) {
    free |= ended == call;
  }
}
