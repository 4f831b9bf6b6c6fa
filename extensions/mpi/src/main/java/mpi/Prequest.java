package mpi;

import org.jspecify.annotations.Nullable;

/** A send or receive that is described once and started many times, one at a time. */
public final class Prequest extends Request {
  private volatile @Nullable MessageCall transfer;

  Prequest(MessageCall transfer) {
    super(null);
    this.transfer = transfer;
  }

  /** Starts the call, which must be inactive. A send takes what its buffer holds now. */
  public void start() throws MPIException {
    MpiJob.check();
    MessageCall described = transfer;
    if (described == null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_REQUEST, "start: the request has been freed"));
    } else if (flight != null) {
      throw described.raise(
          new MPIException(MPI.ERR_REQUEST, "the request is still active; wait for it first"));
    }
    flight = described.post();
  }

  /** Starts each, in order. */
  public static void startAll(Prequest[] requests) throws MPIException {
    check("startAll", requests);
    for (Prequest request : requests) {
      if (request == null) {
        throw MpiJob.raise(new MPIException(MPI.ERR_REQUEST, "startAll: a request is null"));
      }
      request.start();
    }
  }

  @Override
  public boolean isNull() {
    return transfer == null;
  }

  @Override
  public void free() throws MPIException {
    super.free();
    transfer = null;
  }
}
