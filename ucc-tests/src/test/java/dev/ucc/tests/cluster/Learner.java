package dev.ucc.tests.cluster;

import dev.ucc.ReduceOp;
import dev.ucc.managed.Manager;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * The manual's loop, with a checkpoint every 1000 steps in the folder "saved". It notes its process
 * in the file pid-RANK, and takes steps until rank 0 finds the file "stop".
 */
final class Learner {
  private static long steps;

  private Learner() {}

  static void main(String[] faults) throws Exception {
    String rank = System.getenv("UCC_RANK");
    boolean first = System.getenv("UCC_RESTART_COUNT").equals("0");
    Manager.Builder builder =
        Manager.builder()
            .state(
                out -> new DataOutputStream(out).writeLong(steps),
                in -> steps = new DataInputStream(in).readLong());
    if (!List.of(faults).contains("forgetful")) {
      builder.checkpoints(Path.of("saved"), 1000);
    }
    try (Manager manager = builder.build()) {
      IO.println("starts at " + steps);
      for (boolean stop = false; !stop; Thread.sleep(10)) {
        manager.startQuorum();
        if (first && steps == 3 && List.of(faults).contains("hang " + rank)) {
          new CountDownLatch(1).await();
        }
        long stopping =
            manager.team().allreduce(Files.exists(Path.of("stop")) ? 1 : 0, ReduceOp.MAX);
        if (manager.shouldCommit()) {
          stop = stopping > 0;
          steps++;
          Files.writeString(
              Path.of("pid-" + rank),
              "" + ProcessHandle.current().pid(),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE);
          Files.writeString(Path.of("of-" + manager.members()), "");
        } else {
          IO.println("lost a step");
        }
      }
    }
    IO.println("finished");
  }
}
