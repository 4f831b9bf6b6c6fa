package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.nio.Buffer;
import java.util.Collections;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPIException;

/** The collectives that move data, in every form. */
final class Movements extends Collectives {
  /** Places for the v forms: in falling order of ranks, with gaps. */
  private final int[] places = ints(size, r -> 1 + (size - 1 - r) * (count + size));

  private final int span = 1 + size * (count + size);
  private final int[] even = ints(size * count, i -> data(i / count, 1)[0] + i % count);
  private final int[] uneven = placed(_ -> true);

  Movements(Intracomm comm, Form form) throws MPIException {
    super(comm, form);
  }

  @Override
  void run() throws MPIException {
    either(() -> comm.barrier(), () -> comm.iBarrier());
    Ints buffer = of(data(rank, count));
    either(
        () -> comm.bcast(buffer.raw(), count, INT, root),
        () -> comm.iBcast(buffer.nio(), count, INT, root));
    holds(data(root, count), buffer);
    gather();
    gatherv();
    scatter();
    scatterv();
    allGather();
    allToAll();
  }

  private int[] placed(IntPredicate present) {
    int[] all = blanks(span);
    IntStream.range(0, size)
        .filter(present)
        .forEach(r -> System.arraycopy(data(r, counts[r]), 0, all, places[r], counts[r]));
    return all;
  }

  private Ints ownBlockOnly() {
    return of(ints(even.length, i -> i / count == rank ? even[i] : BLANK));
  }

  private void gather() throws MPIException {
    Ints mine = of(data(rank, count));
    Ints all = atRoot ? of(blanks(even.length)) : new Ints(null, null);
    either(
        () -> comm.gather(mine.raw(), count, INT, all.raw(), count, INT, root),
        () -> comm.iGather(mine.nio(), count, INT, all.nio(), count, INT, root));
    Ints one = atRoot ? ownBlockOnly() : mine;
    either(
        () -> comm.gather(one.raw(), count, INT, root),
        () -> comm.iGather(one.nio(), count, INT, root));
    holds(data(rank, count), mine);
    if (atRoot) {
      holds(even, all);
      holds(even, one);
    }
  }

  private void gatherv() throws MPIException {
    Ints mine = of(data(rank, counts[rank]));
    if (atRoot) {
      Ints all = of(blanks(span));
      either(
          () -> comm.gatherv(mine.raw(), counts[rank], INT, all.raw(), counts, places, INT, root),
          () -> comm.iGatherv(mine.nio(), counts[rank], INT, all.nio(), counts, places, INT, root));
      holds(uneven, all);
      Ints one = of(placed(r -> r == rank));
      either(
          () -> comm.gatherv(one.raw(), counts, places, INT, root),
          () -> comm.iGatherv(one.nio(), counts, places, INT, root));
      holds(uneven, one);
    } else {
      either(
          () -> comm.gatherv(mine.raw(), counts[rank], INT, null, null, null, INT, root),
          () -> comm.iGatherv(mine.nio(), counts[rank], INT, null, null, null, INT, root));
      either(
          () -> comm.gatherv(mine.raw(), counts[rank], INT, root),
          () -> comm.iGatherv(mine.nio(), counts[rank], INT, root));
    }
  }

  private void scatter() throws MPIException {
    Ints mine = of(blanks(count));
    Ints all = atRoot ? of(even) : new Ints(null, null);
    either(
        () -> comm.scatter(all.raw(), count, INT, mine.raw(), count, INT, root),
        () -> comm.iScatter(all.nio(), count, INT, mine.nio(), count, INT, root));
    holds(data(rank, count), mine);
    Ints one = atRoot ? all : of(blanks(count));
    either(
        () -> comm.scatter(one.raw(), count, INT, root),
        () -> comm.iScatter(one.nio(), count, INT, root));
    holds(atRoot ? even : data(rank, count), one);
  }

  private void scatterv() throws MPIException {
    Ints mine = of(blanks(counts[rank]));
    Ints one = of(atRoot ? uneven : blanks(counts[rank]));
    if (atRoot) {
      either(
          () -> comm.scatterv(one.raw(), counts, places, INT, mine.raw(), counts[rank], INT, root),
          () ->
              comm.iScatterv(one.nio(), counts, places, INT, mine.nio(), counts[rank], INT, root));
      either(
          () -> comm.scatterv(one.raw(), counts, places, INT, root),
          () -> comm.iScatterv(one.nio(), counts, places, INT, root));
    } else {
      either(
          () -> comm.scatterv(null, null, null, INT, mine.raw(), counts[rank], INT, root),
          () -> comm.iScatterv(null, null, null, INT, mine.nio(), counts[rank], INT, root));
      either(
          () -> comm.scatterv(one.raw(), counts[rank], INT, root),
          () -> comm.iScatterv(one.nio(), counts[rank], INT, root));
    }
    holds(data(rank, counts[rank]), mine);
    holds(atRoot ? uneven : data(rank, counts[rank]), one);
  }

  private void allGather() throws MPIException {
    Ints mine = of(data(rank, count + size));
    Ints all = of(blanks(even.length));
    either(
        () -> comm.allGather(mine.raw(), count, INT, all.raw(), count, INT),
        () -> comm.iAllGather(mine.nio(), count, INT, all.nio(), count, INT));
    holds(even, all);
    Ints one = ownBlockOnly();
    either(
        () -> comm.allGather(one.raw(), count, INT), () -> comm.iAllGather(one.nio(), count, INT));
    holds(even, one);
    Ints allV = of(blanks(span));
    either(
        () -> comm.allGatherv(mine.raw(), counts[rank], INT, allV.raw(), counts, places, INT),
        () -> comm.iAllGatherv(mine.nio(), counts[rank], INT, allV.nio(), counts, places, INT));
    holds(uneven, allV);
    Ints oneV = of(placed(r -> r == rank));
    either(
        () -> comm.allGatherv(oneV.raw(), counts, places, INT),
        () -> comm.iAllGatherv(oneV.nio(), counts, places, INT));
    holds(uneven, oneV);
  }

  private void allToAll() throws MPIException {
    Ints out = of(data(rank, span));
    Ints in = of(blanks(even.length));
    either(
        () -> comm.allToAll(out.raw(), count, INT, in.raw(), count, INT),
        () -> comm.iAllToAll(out.nio(), count, INT, in.nio(), count, INT));
    holds(ints(even.length, i -> even[i] + rank * count), in);

    // Rank r sends counts[r] ints to each rank d, from element d.
    int[] sent = ints(size, _ -> counts[rank]);
    int[] from = ints(size, d -> d);
    int[] expected = ints(span, i -> uneven[i] == BLANK ? BLANK : uneven[i] + rank);
    Ints inV = of(blanks(span));
    either(
        () -> comm.allToAllv(out.raw(), sent, from, INT, inV.raw(), counts, places, INT),
        () -> comm.iAllToAllv(out.nio(), sent, from, INT, inV.nio(), counts, places, INT));
    holds(expected, inV);

    Datatype[] types = Collections.nCopies(size, INT).toArray(Datatype[]::new);
    int[] fromBytes = ints(size, d -> d * Integer.BYTES);
    int[] toBytes = ints(size, r -> places[r] * Integer.BYTES);
    Ints inW = of(blanks(span));
    either(
        () -> comm.allToAllw(out.raw(), sent, fromBytes, types, inW.raw(), counts, toBytes, types),
        () ->
            comm.iAllToAllw(out.nio(), sent, fromBytes, types, inW.nio(), counts, toBytes, types));
    holds(expected, inW);
    if (out.raw() instanceof Buffer buffer) {
      Ints again = of(blanks(span));
      comm.allToAllw(buffer, sent, fromBytes, types, again.nio(), counts, toBytes, types);
      holds(expected, again);
    }
  }
}
