package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.util.concurrent.Semaphore;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A job in which the last rank goes wrong, in the way that its argument names. */
final class Mishap {
  private Mishap() {}

  public static void main(String[] args) throws MPIException {
    Cases.same(
        MPI.THREAD_FUNNELED,
        Math.min(MPI.THREAD_FUNNELED, MPI.InitThread(args, MPI.THREAD_FUNNELED)));
    Intracomm world = MPI.COMM_WORLD;
    if (args.length > 1) {
      world.setErrhandler(MPI.ERRORS_RETURN);
    }
    world.barrier();
    if (args[0].equals("abort-well") && world.getRank() == 0) {
      new Semaphore(0).acquireUninterruptibly(); // As a rank that computes, it makes no call.
    }
    try {
      if (world.getRank() < world.getSize() - 1) {
        world.allReduce(new int[1], 1, INT, MPI.SUM);
      } else {
        goWrong(world, args[0]);
      }
      System.out.println("went on");
    } catch (MPIException e) {
      System.out.println("caught " + e.getMessage().replace('\n', ' '));
    }
    MPI.Finalize();
  }

  private static void goWrong(Intracomm world, String how) throws MPIException {
    switch (how) {
      case "bad-rank" -> world.send(new int[1], 1, INT, 99, 0);
      case "abort-well" -> world.abort(0);
      case "abort" -> world.abort(42);
      case "mismatch" -> world.allReduce(new int[2], 2, INT, MPI.SUM);
      case "die" -> Runtime.getRuntime().halt(0);
      default -> {
        // A thread that is no daemon keeps the JVM alive after main has thrown.
        Thread.ofPlatform().start(new Semaphore(0)::acquireUninterruptibly);
        throw new IllegalStateException("the program's own fault");
      }
    }
  }
}
