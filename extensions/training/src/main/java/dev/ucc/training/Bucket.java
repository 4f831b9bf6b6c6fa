package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.Team;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tensors that are averaged in one call. */
abstract sealed class Bucket permits ExactBucket, Bfloat16Bucket {
  final Tensor[] tensors;

  /** Each tensor's buffer, as of the last start. */
  final Buffer[] buffers;

  private @Nullable Plan plan;
  private @Nullable Request request;
  private boolean posted;

  Bucket(List<Tensor> tensors) {
    this.tensors = tensors.toArray(new Tensor[0]);
    buffers = new Buffer[tensors.size()];
  }

  /** Returns the average of {@link #buffers}, as a call to prepare. */
  abstract Collective call();

  /** Gets this rank's contribution ready for the call. */
  abstract void weigh(double weight);

  /** Leaves the call's result in {@link #buffers}. */
  void store() {}

  /**
   * Starts the average.
   *
   * @param weight this rank's samples over the mean of all ranks'
   * @param idle whether the caller has nothing to do meanwhile, and so may as well run the call
   */
  @SuppressWarnings("ReferenceEquality") // A tensor gives another object when its memory has moved.
  final void start(Team team, double weight, boolean idle) {
    for (int i = 0; i < tensors.length; i++) {
      Buffer now = tensors[i].buffer();
      if (now != buffers[i]) {
        buffers[i] = now;
        plan = null;
      }
    }
    if (plan == null) {
      plan = team.prepare(call());
    }
    weigh(weight);
    posted = !idle || !DeviceCopier.isOnHost(buffers[0]);
    if (posted) {
      request = request == null ? plan.post() : plan.repost(request);
    } else {
      plan.run();
    }
  }

  /** Waits for the average. */
  final void finish() {
    if (posted && request != null) {
      request.await();
    }
    store();
    for (Tensor tensor : tensors) {
      tensor.written();
    }
  }
}
