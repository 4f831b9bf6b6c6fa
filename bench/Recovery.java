// Times how long after a KILL the survivors commit again, with 4 MiB of gradients a step. The last
// rank kills each of the others in turn, and the launcher restarts the victim meanwhile.
//
//   bin/uccrun -n 3 --max-restarts 20 bench/Recovery.java

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.managed.Manager;

static final int KILLS = 20;
static final int STEPS_BETWEEN = 50;

final int rank = Integer.parseInt(System.getenv("UCC_RANK"));
final int ranks = Integer.parseInt(System.getenv("UCC_WORLD_SIZE"));
final Buffer gradients = Buffer.of(new float[1 << 20]);

/** Each rank's pid in the last step, and then whether the killer has finished. */
final long[] shared = new long[ranks + 1];

void main() {
  if (ranks < 2) {
    throw new IllegalArgumentException("this needs at least two ranks");
  }
  try (Manager manager = Manager.builder().state(_ -> {}, _ -> {}).build()) {
    if (rank == ranks - 1) {
      measure(manager);
    }
    while (!step(manager, rank == ranks - 1) || shared[ranks] == 0) {}
  }
}

void measure(Manager manager) {
  double[] millis = new double[KILLS];
  for (int kill = 0; kill < KILLS; kill++) {
    awaitAll(manager);
    int victim = kill % (ranks - 1);
    long pid = shared[victim];
    long startNanos = System.nanoTime();
    ProcessHandle.of(pid).orElseThrow().destroyForcibly();
    while (!step(manager, false) || shared[victim] == pid) {}
    millis[kill] = (System.nanoTime() - startNanos) / 1e6;
  }
  awaitAll(manager);
  Arrays.sort(millis);
  System.out.printf(
      "%d ranks, %d kills: the next commit comes after a median of %.0f ms, and at worst %.0f ms%n",
      ranks, KILLS, millis[KILLS / 2], millis[KILLS - 1]);
}

void awaitAll(Manager manager) {
  for (int healthy = 0; healthy < STEPS_BETWEEN; ) {
    healthy = step(manager, false) && manager.participants() == ranks ? healthy + 1 : 0;
  }
}

boolean step(Manager manager, boolean finished) {
  Arrays.fill(shared, 0);
  shared[rank] = ProcessHandle.current().pid();
  shared[ranks] = finished ? 1 : 0;
  manager.startQuorum();
  manager.allreduce(gradients).await();
  manager.allreduce(Buffer.of(shared), ReduceOp.SUM).await();
  return manager.shouldCommit();
}
