package mpi;

import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.RepeatableCall;
import dev.ucc.mpi.core.Requests;

/** A send or receive that is described once and started many times, one at a time. */
public final class Prequest extends Request {
  Prequest(RepeatableCall transfer) {
    super(transfer);
  }

  /** Starts the call, which must be inactive. A send takes what its buffer holds now. */
  public void start() throws MPIException {
    try {
      Requests.start(this);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Starts each, in order. */
  public static void startAll(Prequest[] requests) throws MPIException {
    try {
      Requests.startAll(requests);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }
}
