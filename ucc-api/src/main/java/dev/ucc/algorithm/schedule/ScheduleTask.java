package dev.ucc.algorithm.schedule;

import dev.ucc.algorithm.schedule.Schedule.Action;
import dev.ucc.algorithm.schedule.Schedule.Step;
import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlTask;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Runs an algorithm for one team, pass by pass. Call with the progress lock held. */
public final class ScheduleTask implements TlTask {
  private static final long OFFSET_MASK = (1L << Schedule.REGION_SHIFT) - 1;

  private final Algorithm algorithm;
  private final Schedule schedule;
  private final Messenger messenger;
  private final ScratchPool pool;
  private @Nullable DeviceStaging staging;
  private MemorySegment scratch = MemorySegment.NULL;
  private long pass;
  private int next;
  private boolean connected;

  public ScheduleTask(Algorithm algorithm, Placement team, Messenger messenger, ScratchPool pool) {
    this.algorithm = algorithm;
    this.schedule = new Schedule(team);
    this.messenger = messenger;
    this.pool = pool;
  }

  /** Makes this a task for device memory, which it stages through the host. */
  public ScheduleTask staged() {
    staging = new DeviceStaging(schedule);
    return this;
  }

  @Override
  public void start(TlCall call) {
    pass = 0;
    plan(call);
  }

  @NotInlined
  private void plan(TlCall call) {
    schedule.begin(call, pass);
    algorithm.plan(schedule);
    schedule.await();
    if (schedule.scratchBytes() > scratch.byteSize()) {
      scratch = pool.take(schedule.scratchBytes());
    }
    next = 0;
    connected = false;
    if (staging != null) {
      staging.reset();
    }
  }

  @Override
  @NotInlined
  public int progress() throws IOException {
    if ((!connected && !connect()) || (staging != null && !staging.load())) {
      return IDLE;
    }
    for (int first = next; next < schedule.length(); next++) {
      Step step = schedule.step(next);
      if (step.action != Action.AWAIT) {
        perform(step);
        continue;
      }
      int state = messenger.progress();
      if (state != DONE) {
        return next > first ? WORKED : state;
      }
    }
    if (staging != null && !staging.store()) {
      return IDLE;
    } else if (schedule.hasMorePasses()) {
      pass++;
      plan(schedule.call());
      return WORKED;
    }
    abandon();
    return DONE;
  }

  /** Asks for all of the pass's links at once, so that they open side by side. */
  private boolean connect() {
    connected = true;
    for (int i = 0; i < schedule.length(); i++) {
      Step step = schedule.step(i);
      if (step.action == Action.SEND || step.action == Action.RECEIVE) {
        connected &= messenger.reach(step.rank);
      }
    }
    return connected;
  }

  @NotInlined
  private void perform(Step step) {
    MemorySegment from = region(step.from);
    MemorySegment to = region(step.to);
    long fromOffset = step.from & OFFSET_MASK;
    long toOffset = step.to & OFFSET_MASK;
    int count = (int) step.amount;
    if (count == 0) {
      // The place of an empty piece may lie beyond its buffer.
      from = MemorySegment.NULL;
      to = MemorySegment.NULL;
      fromOffset = 0;
      toOffset = 0;
      if (step.action != Action.SEND && step.action != Action.RECEIVE) {
        return;
      }
    }
    TlCall call = schedule.call();
    switch (step.action) {
      case SEND -> messenger.send(step.rank, from, fromOffset, step.amount, step.blockBytes);
      case RECEIVE -> messenger.receive(step.rank, to, toOffset, step.amount, step.blockBytes);
      case COPY -> SegmentCopy.copy(from, fromOffset, to, toOffset, step.amount);
      case WIDEN -> call.reducer().widen(from, fromOffset, to, toOffset, count);
      case COMBINE ->
          call.reducer()
              .combine(
                  from,
                  fromOffset,
                  region(step.with),
                  step.with & OFFSET_MASK,
                  to,
                  toOffset,
                  count);
      case FINISH -> call.reducer().finish(from, fromOffset, to, toOffset, count, step.rank);
      case AWAIT -> throw new AssertionError();
    }
  }

  private MemorySegment region(long place) {
    if (place >= Schedule.SCRATCH) {
      return scratch;
    } else if (staging != null) {
      return staging.memory();
    }
    return place >= Schedule.DESTINATION ? schedule.call().destination() : schedule.call().source();
  }

  @Override
  public void abandon() {
    schedule.begin(null, 0);
    if (scratch.byteSize() > 0) {
      pool.give(scratch);
      scratch = MemorySegment.NULL;
    }
  }
}
