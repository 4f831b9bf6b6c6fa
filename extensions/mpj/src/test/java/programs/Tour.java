package programs;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import mpi.Cartcomm;
import mpi.Datatype;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Status;
import mpi.User_function;

/**
 * Prints what calls give on four ranks. It uses only what MPJ Express does right, so that its
 * output there, in {@code tour.txt}, is the expected one.
 */
public final class Tour {
  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.Rank();
  private final int size = world.Size();
  private final int next = (rank + 1) % size;
  private final int previous = (rank + size - 1) % size;
  private final List<String> lines = new ArrayList<>();

  private Tour() {}

  public static void main(String[] args) {
    String[] own = MPI.Init(args);
    Tour tour = new Tour();
    tour.say("arguments", (Object) own);
    tour.messages();
    tour.objects();
    tour.collectives();
    tour.reductions();
    tour.types();
    tour.communicators();
    String[] all = new String[tour.size];
    MPI.COMM_WORLD.Gather(
        new String[] {String.join("\n", tour.lines)}, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT, 0);
    if (tour.rank == 0) {
      System.out.println(String.join("\n", all));
    }
    MPI.Finalize();
  }

  private void say(String what, Object... values) {
    lines.add("rank " + rank + " " + what + " " + Arrays.deepToString(values));
  }

  private int[] ramp(int count) {
    return IntStream.range(0, count).map(i -> 100 * rank + i).toArray();
  }

  private void messages() {
    int[] in = new int[6];
    Request send = world.Isend(ramp(5), 2, 3, MPI.INT, next, 7);
    Status probed = world.Probe(previous, MPI.ANY_TAG);
    Status got = world.Recv(in, 1, 5, MPI.INT, MPI.ANY_SOURCE, 7);
    send.Wait();
    say(
        "recv",
        in,
        got.source,
        got.tag,
        got.Get_count(MPI.INT),
        got.numEls,
        probed.Get_count(MPI.INT),
        send.Is_null());
    world.Barrier();
    boolean[] flags = new boolean[3];
    char[] text = "....".toCharArray();
    Request[] requests = {
      world.Irecv(flags, 1, 2, MPI.BOOLEAN, previous, 1),
      world.Irecv(text, 1, 2, MPI.CHAR, previous, 2)
    };
    world.Barrier();
    world.Rsend(new boolean[] {true, rank % 2 == 0, true}, 1, 2, MPI.BOOLEAN, next, 1);
    world.Ssend(("ab" + rank).toCharArray(), 1, 2, MPI.CHAR, next, 2);
    say("waitall", Request.Waitall(requests)[1].tag, flags, text);
    MPI.Buffer_attach(ByteBuffer.allocate(10_000));
    world.Bsend(ramp(2), 1, 1, MPI.INT, next, 3);
    Status any = Request.Waitany(new Request[] {world.Irecv(in, 0, 1, MPI.INT, previous, 3)});
    say("bsend", in[0], any.index, any.source);
    double[] pair = {rank, -rank};
    world.Sendrecv(
        new double[] {9, rank + 0.5},
        1,
        1,
        MPI.DOUBLE,
        next,
        4,
        pair,
        1,
        1,
        MPI.DOUBLE,
        previous,
        4);
    say("sendrecv", pair);
    long[] out = {0};
    long[] back = {0};
    Prequest[] persistent = {
      world.Recv_init(back, 0, 1, MPI.LONG, previous, 5),
      world.Send_init(out, 0, 1, MPI.LONG, next, 5)
    };
    for (int round = 1; round <= 2; round++) {
      out[0] = 10L * round + rank;
      Prequest.Startall(persistent);
      persistent[0].Wait();
      persistent[1].Wait();
      say("persistent", back[0]);
    }
  }

  private void objects() {
    double[][] rows = {{rank}, {rank, 1}, {rank, 2, 2}};
    double[][] in = new double[4][];
    Request send = world.Isend(rows, 1, 2, MPI.OBJECT, next, 8);
    int count = world.Probe(previous, 8).Get_count(MPI.OBJECT);
    world.Recv(in, 1, count, MPI.OBJECT, previous, 8);
    send.Wait();
    say("rows", count, in);
    Object[] shared =
        rank == 2 ? new Object[] {"a", new TreeMap<>(Map.of("k", 1)), null} : new Object[3];
    world.Bcast(shared, 0, 3, MPI.OBJECT, 2);
    say("bcast objects", shared);
    String[] own = new String[1];
    world.Scatter(new String[] {"w", "x", "y", "z"}, 0, 1, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 0);
    String[] all = new String[size];
    world.Allgather(new String[] {own[0] + rank}, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
    say("allgather objects", (Object) all);
  }

  private void collectives() {
    int[] counts = {1, 2, 1, 2};
    int[] places = {6, 0, 2, 3};
    int[] data = ramp(4);
    world.Bcast(data, 1, 2, MPI.INT, 3);
    say("bcast", data);
    int[] all = new int[8];
    world.Gather(ramp(2), 0, 2, MPI.INT, all, 0, 2, MPI.INT, 1);
    say("gather", (Object) (rank == 1 ? all : null));
    all = new int[8];
    world.Gatherv(ramp(2), 0, counts[rank], MPI.INT, all, 0, counts, places, MPI.INT, 0);
    say("gatherv", (Object) (rank == 0 ? all : null));
    int[] part = new int[2];
    world.Scatterv(ramp(8), 0, counts, places, MPI.INT, part, 0, counts[rank], MPI.INT, 2);
    say("scatterv", part);
    all = new int[8];
    world.Allgatherv(ramp(2), 0, counts[rank], MPI.INT, all, 0, counts, places, MPI.INT);
    say("allgatherv", all);
    world.Alltoall(ramp(8), 0, 2, MPI.INT, all, 0, 2, MPI.INT);
    say("alltoall", all);
    int[] ones = {1, 1, 1, 1};
    all = new int[8];
    world.Alltoallv(ramp(8), 0, ones, places, MPI.INT, all, 0, ones, places, MPI.INT);
    say("alltoallv", all);
  }

  private void reductions() {
    for (Op op : new Op[] {MPI.SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.BAND}) {
      byte[] result = new byte[2];
      world.Allreduce(
          new byte[] {(byte) (rank - 2), (byte) (rank + 1)}, 0, result, 0, 2, MPI.BYTE, op);
      say("allreduce " + op.opCode, result);
    }
    boolean[] some = new boolean[1];
    world.Allreduce(new boolean[] {rank == 1}, 0, some, 0, 1, MPI.BOOLEAN, MPI.LOR);
    double[] best = new double[4];
    world.Allreduce(
        new double[] {rank % 2, rank, -rank, rank}, 0, best, 0, 2, MPI.DOUBLE2, MPI.MAXLOC);
    int[] least = new int[2];
    world.Allreduce(
        new int[] {(rank - 2) * (rank - 2), rank}, 0, least, 0, 1, MPI.INT2, MPI.MINLOC);
    int[] prefix = new int[2];
    world.Scan(ramp(2), 0, prefix, 0, 2, MPI.INT, MPI.SUM);
    int[] largest = new int[2];
    world.Reduce(
        new int[] {-rank, rank}, 0, largest, 0, 2, MPI.INT, new Op(new Magnitude(), true), 0);
    say("reductions", some, best, least, prefix, rank == 0 ? largest : null);
  }

  private static final class Magnitude extends User_function {
    @Override
    public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        ((int[]) inOut)[to + i] =
            Math.max(Math.abs(((int[]) in)[from + i]), Math.abs(((int[]) inOut)[to + i]));
      }
    }
  }

  private void types() {
    Datatype[] types = {
      Datatype.Contiguous(2, MPI.INT),
      Datatype.Vector(3, 1, 4, MPI.INT),
      Datatype.Hvector(3, 1, 5, MPI.INT),
      Datatype.Indexed(new int[] {1, 2}, new int[] {0, 4}, MPI.INT2),
      Datatype.Hindexed(new int[] {1, 2}, new int[] {0, 4}, MPI.INT2),
      Datatype.Struct(new int[] {1, 2}, new int[] {0, 4}, new Datatype[] {MPI.INT, MPI.INT})
    };
    Datatype bounded =
        Datatype.Struct(new int[] {2, 1}, new int[] {1, 9}, new Datatype[] {MPI.INT, MPI.UB});
    say("bounds", bounded.Lb(), bounded.Ub(), bounded.Size());
    for (Datatype type : types) {
      type.Commit();
      int[] in = new int[type.Size()];
      world.Sendrecv(ramp(20), 1, 1, type, next, 9, in, 0, in.length, MPI.INT, previous, 9);
      say("type", type.Size(), type.Extent(), type.Lb(), type.Ub(), type.getType(), in);
    }
  }

  private void communicators() {
    Intracomm half = world.Split(rank % 2, -rank);
    Group all = world.Group();
    Group some = all.Incl(new int[] {3, 1});
    Intracomm made = world.Create(some);
    say("split", half.Rank(), half.Size(), some.Rank(), some.Rank() < 0 ? null : made.Rank());
    say(
        "groups",
        Group.Translate_ranks(all, new int[] {0, 1}, some),
        Group.Union(some, all.Excl(new int[] {0, 1})).Rank(),
        Group.Intersection(all, some).Size(),
        Group.Difference(all, some).Rank(),
        Group.Compare(all, all.Range_incl(new int[][] {{0, 3, 1}})),
        Group.Compare(all, some));
    int[] dims = {0, 0};
    Cartcomm.Dims_create(size, dims);
    Cartcomm grid = world.Create_cart(dims, new boolean[] {true, false}, false);
    ShiftParms around = grid.Shift(0, 1);
    ShiftParms along = grid.Shift(1, 1);
    say(
        "cart",
        grid.Get().dims,
        grid.Coords(rank),
        grid.Rank(new int[] {1, 0}),
        around.rank_source,
        around.rank_dest,
        along.rank_source,
        along.rank_dest,
        grid.Sub(new boolean[] {false, true}).Size(),
        grid.Topo_test(),
        world.Topo_test());
    Graphcomm graph =
        world.Create_graph(new int[] {2, 3, 4, 6}, new int[] {1, 3, 0, 3, 0, 2}, false);
    say("graph", graph.Neighbours(rank), graph.Get().index, graph.Topo_test());
  }
}
