package dev.ucc.tests.mpi;

import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A job that runs all cases. Each rank that passes prints one line. */
final class EveryMethod {
  private static final int LARGE = 20_000;

  private EveryMethod() {}

  public static void main(String[] args) throws MPIException {
    Cases.same(false, MPI.isInitialized());
    Cases.same(args, MPI.Init(args));
    Intracomm world = MPI.COMM_WORLD;
    for (Ints.Kind kind : Ints.Kind.values()) {
      for (int count : Cases.array(0, 3)) {
        collectives(new Collectives.Form(kind, false, count));
        if (kind == Ints.Kind.DIRECT || kind == Ints.Kind.DIRECT_BYTES) {
          collectives(new Collectives.Form(kind, true, count));
        }
      }
      new Messages(world, kind).run();
      new DerivedTypes(world, kind).run();
    }
    for (var form :
        List.of(
            new Collectives.Form(Ints.Kind.ARRAY, false, LARGE),
            new Collectives.Form(Ints.Kind.DIRECT, true, LARGE))) {
      new Movements(world, form).run();
      new Reductions(world, form, MPI.SUM, Integer::sum).run();
    }
    new BasicTypes(world).run();
    new Structs(world).run();
    new Requests(world).run();
    new Communicators(world).run();
    new Extras(world).run();
    new Topologies(world).run();
    new RareCalls(world).run();
    new BadArguments(world).run();
    String line = "rank " + world.getRank() + " of " + world.getSize();
    Cases.same(false, MPI.isFinalized());
    MPI.Finalize();
    Cases.same(true, MPI.isInitialized() && MPI.isFinalized());
    System.out.println(line);
  }

  private static void collectives(Collectives.Form form) throws MPIException {
    try {
      new Movements(MPI.COMM_WORLD, form).run();
      new Reductions(MPI.COMM_WORLD, form, MPI.SUM, Integer::sum).run();
      new Reductions(MPI.COMM_WORLD, form, Reductions.joining(), Reductions::join).run();
    } catch (AssertionError e) {
      throw new AssertionError(form.toString(), e);
    }
  }
}
