package dev.ucc.managed;

import dev.ucc.core.context.LocalRank;
import dev.ucc.managed.member.MemberListener;
import dev.ucc.managed.member.MemberLog;
import dev.ucc.managed.step.QuorumContexts;
import dev.ucc.monitor.Inspectable;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.ThreadStack;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Acts on what a member hears from the lighthouse apart from its calls. Thread-safe. */
final class MemberEvents implements MemberListener {
  private final QuorumContexts contexts;
  private final JobEnvironment launch;
  private volatile @Nullable Manager manager;
  private final Thread owner = Thread.currentThread();
  private final boolean wholeProcess = LocalRank.current() == null;
  private volatile boolean hung;

  MemberEvents(QuorumContexts contexts, JobEnvironment launch) {
    this.contexts = contexts;
    this.launch = launch;
  }

  void attach(Manager built) {
    manager = built;
  }

  /** Says that the program has begun a step, and so does not hang. */
  void progressed() {
    hung = false;
  }

  @Override
  public void broken(long quorumId, String reason) {
    contexts.broken(quorumId, reason);
  }

  @Override
  public boolean isBlocked() {
    Manager known = manager;
    return known != null && known.isBlocked();
  }

  @Override
  public void probe(long quorumId, int number) {
    contexts.probe(quorumId, number);
  }

  @Override
  public void overdue(Duration waited) {
    hung = true;
    StringBuilder text =
        new StringBuilder("this member is left out: its program has not asked or voted for ");
    text.append(waited.toMillis()).append(" ms, the timeout, while the others needed it.");
    Manager known = manager;
    Thread thread = known == null ? null : known.stepper();
    if (thread != null) {
      text.append(" Its thread \"").append(thread.getName()).append("\" is");
      for (StackTraceElement frame : thread.getStackTrace()) {
        text.append("\n\tat ").append(frame);
      }
    }
    if (launch.willBeRestarted()) {
      ProcessEnd.halt(text.toString(), ProcessEnd.HUNG);
    }
    warn(text.toString());
  }

  @Override
  public void finished() {
    if (hung && launch.ownsProcess()) {
      ProcessEnd.halt("the others have finished the job, and this member still hangs", 0);
    }
  }

  @Override
  public RankState inspect(boolean withStacks) {
    Inspectable context = contexts.inspectable();
    RankState state =
        context != null ? context.inspect(false) : RankState.unknown(0, "in no quorum");
    return withStacks ? state.withThreads(ThreadStack.capture(owner, wholeProcess)) : state;
  }

  @Override
  public void warn(String text) {
    MemberLog.warn(text);
  }
}
