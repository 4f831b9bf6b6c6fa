// Times an allreduce through mpi.* beside the same one through Team.
//
//   bin/uccrun -n 2 bench/mpi/AllreduceCost.java

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import mpi.MPI;
import mpi.MPIException;

static final int[] COUNTS = {1, 128, 8192, 1 << 19};
static final int WARM_UP_BLOCKS = 300;
static final int BLOCKS = 300;

interface Calls {
  void run(int calls) throws MPIException;
}

Team world;

void main(String[] args) throws MPIException {
  MPI.Init(args);
  try (Context context = Ucc.init()) {
    world = context.world();
    print("| Buffer | Bytes | `Team`, us | `mpi.*`, us | More, us |");
    print("| --- | --- | --- | --- | --- |");
    for (int count : COUNTS) {
      compare(DoubleBuffer.allocate(count), DoubleBuffer.allocate(count));
      compare(MPI.newDoubleBuffer(count), MPI.newDoubleBuffer(count));
    }
    compareInTurn();
  }
  MPI.Finalize();
}

void compare(DoubleBuffer in, DoubleBuffer out) throws MPIException {
  int count = in.capacity();
  Object send = in.isDirect() ? in : in.array();
  Object receive = in.isDirect() ? out : out.array();
  // A user of Team wraps the data once, outside the loop.
  Buffer source = in.isDirect() ? Buffer.of(in) : Buffer.of(in.array());
  Buffer result = in.isDirect() ? Buffer.of(out) : Buffer.of(out.array());
  Calls team =
      calls -> {
        for (int i = 0; i < calls; i++) {
          world.allreduce(source, result, ReduceOp.SUM);
        }
      };
  Calls mpi =
      calls -> {
        for (int i = 0; i < calls; i++) {
          MPI.COMM_WORLD.allReduce(send, receive, count, MPI.DOUBLE, MPI.SUM);
        }
      };
  in.put(count - 1, 1);
  report((in.isDirect() ? "direct | " : "array | ") + count * Double.BYTES, team, mpi, out);
}

/** Has more sources than the adapter remembers, so that it checks and wraps them at each call. */
void compareInTurn() throws MPIException {
  double[][] sources = new double[16][];
  Arrays.setAll(sources, _ -> new double[] {1});
  Buffer[] wrapped = Arrays.stream(sources).map(Buffer::of).toArray(Buffer[]::new);
  double[] out = new double[1];
  Buffer result = Buffer.of(out);
  Calls team =
      calls -> {
        for (int i = 0; i < calls; i++) {
          world.allreduce(wrapped[i & 15], result, ReduceOp.SUM);
        }
      };
  Calls mpi =
      calls -> {
        for (int i = 0; i < calls; i++) {
          MPI.COMM_WORLD.allReduce(sources[i & 15], out, 1, MPI.DOUBLE, MPI.SUM);
        }
      };
  report("16 arrays in turn | 8", team, mpi, DoubleBuffer.wrap(out));
}

void report(String name, Calls team, Calls mpi, DoubleBuffer out) throws MPIException {
  // Short blocks of each take turns, so that a change in the machine's speed hits both alike.
  double[][] micros = new double[2][BLOCKS];
  for (int block = -WARM_UP_BLOCKS; block < BLOCKS; block++) {
    micros[0][Math.max(0, block)] = micros(team, out);
    micros[1][Math.max(0, block)] = micros(mpi, out);
  }
  Arrays.sort(micros[0]);
  Arrays.sort(micros[1]);
  double plain = micros[0][BLOCKS / 2];
  double more = micros[1][BLOCKS / 2] - plain;
  print("| %s | %.3f | %.3f | %.3f |".formatted(name, plain, plain + more, more));
}

/** Returns the slowest rank's mean time a call, having checked the sum. */
double micros(Calls way, DoubleBuffer out) throws MPIException {
  int last = out.capacity() - 1;
  int calls = Math.clamp(200_000 / out.capacity(), 2, 1000);
  out.put(last, 0);
  world.barrier();
  long startNanos = System.nanoTime();
  way.run(calls);
  long nanos = System.nanoTime() - startNanos;
  if (out.get(last) != world.size()) {
    throw new IllegalStateException("the sum is wrong: " + out.get(last));
  }
  return world.allreduce(nanos, ReduceOp.MAX) / 1e3 / calls;
}

void print(String line) {
  if (world.rank() == 0) {
    IO.println(line);
  }
}
