package mpi;

/** What an error on a communicator does: end the job, or throw an {@link MPIException}. */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler("ERRORS_ARE_FATAL", true);
  static final Errhandler ABORT = new Errhandler("ERRORS_ABORT", true);
  static final Errhandler RETURN = new Errhandler("ERRORS_RETURN", false);

  private final String name;
  private final boolean fatal;

  private Errhandler(String name, boolean fatal) {
    this.name = name;
    this.fatal = fatal;
  }

  boolean isFatal() {
    return fatal;
  }

  @Override
  public String toString() {
    return name;
  }
}
