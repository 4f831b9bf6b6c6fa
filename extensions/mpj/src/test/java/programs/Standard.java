package programs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.User_function;

/** Checks, on three ranks, what the MPI standard says where MPJ Express fails or is silent. */
public final class Standard {
  private static final int LARGE = 300_000;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.Rank();
  private final int next = (rank + 1) % 3;
  private final int previous = (rank + 2) % 3;

  private Standard() {}

  public static void main(String[] args) throws InterruptedException {
    MPI.Init(args);
    Standard checks = new Standard();
    checks.offsets();
    checks.objects();
    checks.requests();
    checks.errors();
    System.out.println("rank " + checks.rank + " has passed");
    MPI.Finalize();
  }

  private static void same(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError(Arrays.deepToString(new Object[] {expected, actual}));
    }
  }

  private static void fails(String words, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      same(true, e.getMessage().contains(words) ? true : e.getMessage());
      return;
    }
    throw new AssertionError("no error: " + words);
  }

  private void offsets() {
    int[] part = {-1, -1, -1};
    world.Scatter(new int[] {9, 9, 10, 11, 12}, 2, 1, MPI.INT, part, 1, 1, MPI.INT, 1);
    same(new int[] {-1, 10 + rank, -1}, part);
    world.Allreduce(new int[] {7, 7, rank}, 2, part, 2, 1, MPI.INT, MPI.SUM);
    same(new int[] {-1, 10 + rank, 3}, part);
    world.Allreduce(part, 1, part, 1, 2, MPI.INT, MPI.SUM);
    same(new int[] {-1, 33, 9}, part);
    int[] both = {rank, rank, rank, 0};
    world.Allgather(both, 0, 1, MPI.INT, both, 1, 1, MPI.INT);
    same(new int[] {rank, 0, 1, 2}, both);
    world.Reduce_scatter(both, 1, both, 0, new int[] {1, 1, 1}, MPI.INT, MPI.SUM);
    same(new int[] {3 * rank, 0, 1, 2}, both);
    world.Sendrecv_replace(both, 0, 1, MPI.INT, next, 0, previous, 0);
    same(3 * previous, both[0]);
    world.Sendrecv(
        new int[] {0, 1, 2, 3, 4},
        4,
        1,
        Datatype.Vector(3, 1, -2, MPI.INT),
        rank,
        0,
        part,
        0,
        3,
        MPI.INT,
        rank,
        0);
    same(new int[] {4, 2, 0}, part);
    world.Sendrecv(
        new int[] {0, 1, 2, 3, 4},
        0,
        1,
        Datatype.Vector(2, 2, 3, MPI.INT),
        rank,
        0,
        both,
        0,
        4,
        MPI.INT,
        rank,
        0);
    same(new int[] {0, 1, 3, 4}, both);
    byte[] bits = {(byte) (1 << rank)};
    world.Allreduce(bits, 0, bits, 0, 1, MPI.BYTE, MPI.BOR);
    same(new byte[] {7}, bits);
    byte[] packed = new byte[world.Pack_size(2, MPI.INT)];
    same(8, world.Pack(part, 1, 2, MPI.INT, packed, 0));
    world.Unpack(packed, 0, both, 2, 2, MPI.INT);
    same(new int[] {0, 1, 2, 0}, both);
    same(MPI.PROC_NULL, world.Recv(null, 0, 1, MPI.INT, MPI.PROC_NULL, 0).source);
    same(0, world.Recv(null, 0, 1, MPI.OBJECT, MPI.PROC_NULL, 0).Get_count(MPI.OBJECT));
  }

  private void objects() {
    // Each rank sends before it waits, so a long body must be asked for in the background.
    double[][] in = new double[1][];
    Request receive = world.Irecv(in, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 1);
    world.Send(new double[][] {new double[LARGE + rank]}, 0, 1, MPI.OBJECT, next, 1);
    same(previous, receive.Wait().source);
    same(LARGE + previous, in[0].length);
    String[] words = {"a", "b", "c"};
    world.Sendrecv_replace(words, 0, 1, Datatype.Vector(2, 1, 2, MPI.OBJECT), next, 2, previous, 2);
    String[] own = {"" + rank, "" + rank, "" + rank};
    world.Alltoall(own, 0, 1, MPI.OBJECT, words, 0, 1, MPI.OBJECT);
    same(new String[] {"0", "1", "2"}, words);
    String[] placed = new String[5];
    world.Gatherv(
        own,
        0,
        rank,
        MPI.OBJECT,
        placed,
        1,
        new int[] {0, 1, 2},
        new int[] {0, 3, 0},
        MPI.OBJECT,
        2);
    same(rank == 2 ? new String[] {null, "2", "2", null, "1"} : new String[5], placed);
    Op join = new Op(new Join(), false);
    world.Scan(own, 0, words, 1, 1, MPI.OBJECT, join);
    world.Allreduce(own, 0, words, 2, 1, MPI.OBJECT, join);
    world.Reduce(own, 0, words, 0, 1, MPI.OBJECT, join, 1);
    same(new String[] {rank == 1 ? "012" : "0", "012".substring(0, rank + 1), "012"}, words);
  }

  private static final class Join extends User_function {
    @Override
    public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
      ((String[]) inOut)[to] = ((String[]) in)[from] + ((String[]) inOut)[to];
    }
  }

  private void requests() throws InterruptedException {
    Request never = world.Irecv(new String[1], 0, 1, MPI.OBJECT, previous, 99);
    same(null, never.Test());
    never.Cancel();
    same(true, never.Wait().Test_cancelled());
    Integer[] out = {0};
    Integer[] in = {0};
    Prequest[] both = {
      world.Bsend_init(out, 0, 1, MPI.OBJECT, next, 3),
      world.Recv_init(in, 0, 1, MPI.OBJECT, previous, 3)
    };
    for (int round = 0; round < 50; round++) {
      out[0] = round;
      Prequest.Startall(both);
      while (Request.Waitsome(both) != null) {
        same(false, both[0].Is_null());
      }
      same(round, in[0]);
    }
    // Threads that receive with one tag each get a whole message.
    Integer[] got = new Integer[4];
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < got.length; i++) {
      int place = i;
      threads.add(
          Thread.ofPlatform().start(() -> world.Recv(got, place, 1, MPI.OBJECT, previous, 4)));
    }
    for (int i = 0; i < got.length; i++) {
      world.Ssend(new Integer[] {i}, 0, 1, MPI.OBJECT, next, 4);
    }
    for (Thread thread : threads) {
      thread.join();
    }
    Arrays.sort(got);
    same(new Integer[] {0, 1, 2, 3}, got);
    Intracomm copy = (Intracomm) world.clone();
    same(MPI.CONGRUENT, Comm.Compare(world, copy));
    copy.Free();
    same(MPI.UNDEFINED, world.Split(MPI.UNDEFINED, 0).Rank());
  }

  private void errors() {
    int[] two = new int[2];
    fails("reaches to byte 12", () -> world.Send(two, 1, 2, MPI.INT, next, 0));
    fails("before the buffer", () -> world.Send(two, -1, 1, MPI.INT, next, 0));
    fails("holds ints", () -> world.Send(two, 0, 1, MPI.FLOAT, next, 0));
    fails("destination 3", () -> world.Send(two, 0, 1, MPI.INT, 3, 0));
    fails("must be an array of them", () -> world.Send(two, 0, 1, MPI.OBJECT, next, 0));
    fails("NotSerializable", () -> world.Send(new Object[] {this}, 0, 1, MPI.OBJECT, next, 0));
    fails(
        "not defined",
        () -> world.Allreduce(new String[1], 0, new String[1], 0, 1, MPI.OBJECT, MPI.SUM));
    world.Send(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, next, 5);
    fails("2 objects have come", () -> world.Recv(new String[1], 0, 1, MPI.OBJECT, previous, 5));
    world.Send(new String[] {"a"}, 0, 1, MPI.OBJECT, next, 5);
    fails(
        "the buffer is a java.lang.Integer[]",
        () -> world.Recv(new Integer[1], 0, 1, MPI.OBJECT, previous, 5));
    world.Send(two, 0, 2, MPI.INT, next, 5);
    fails("not objects", () -> world.Recv(new String[1], 0, 1, MPI.OBJECT, previous, 5));
  }
}
