package mpi;

import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.RepeatableCall;
import dev.ucc.mpi.core.Requests;
import org.jspecify.annotations.Nullable;

/** A send or receive that is described once and started many times, one at a time. */
public class Prequest extends Request {
  Prequest(RepeatableCall transfer, @Nullable Datatype received) {
    super(null, transfer, received);
  }

  /** Starts the call, which must be inactive. A send takes what its buffer holds now. */
  public void Start() {
    try {
      Requests.start(this);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Starts each, in order. */
  public static void Startall(Prequest[] requests) {
    try {
      Requests.startAll(requests);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }
}
