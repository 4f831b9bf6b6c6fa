package dev.ucc.tests.training;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.managed.Manager;
import dev.ucc.tests.training.Entry.Kind;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** A member that trains, and logs each decision, from a first line of input to the input's end. */
public final class TrainingMember {
  /** Makes the state too long for a socket's buffer, so that a fault finds it half sent. */
  private static final int BALLAST_BYTES = 8 << 20;

  static final String CHECKPOINTS = "checkpoints";

  private final int seat;
  private final Model model;
  private final FaultInjector saboteur;
  private long attempt;
  private long applied;
  private int rank;
  private boolean committed;

  private TrainingMember(int process, int seat, Path orders) {
    this.seat = seat;
    model = new Model(process);
    saboteur = new FaultInjector(orders, process);
    attempt = Entry.firstAttempt(process);
  }

  public static void main(String[] arguments) throws InterruptedException {
    TrainingMember trainee =
        new TrainingMember(
            Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]), Path.of(arguments[2]));
    var _ = IO.readln();
    Thread.ofPlatform().daemon().start(TrainingMember::haltWithTheInput);
    try (Manager manager =
        Manager.builder()
            .name("seat " + trainee.seat)
            .state(trainee::save, trainee::load)
            .checkpoints(Path.of(arguments[2], CHECKPOINTS), 10)
            .timeout(Duration.ofSeconds(30))
            .maxConsecutiveFailures(100)
            .build()) {
      while (true) {
        trainee.step(manager);
        Thread.sleep(20); // Leaves CPU time for a member that is starting.
      }
    }
  }

  private static void haltWithTheInput() {
    var _ = IO.readln();
    Runtime.getRuntime().halt(0);
  }

  private void step(Manager manager) {
    attempt++;
    float[] gradients = new float[Model.WEIGHTS];
    Model.addGradient(attempt, gradients);
    long[] attempts = new long[TrainingJob.SEATS];
    attempts[seat] = attempt;

    saboteur.during(
        Point.QUORUM,
        () -> {
          manager.startQuorum();
          rank = manager.team().rank();
        });
    saboteur.during(Point.ALLREDUCE, () -> average(manager, Buffer.of(gradients), attempts));
    saboteur.during(Point.COMMIT, () -> committed = manager.shouldCommit());

    if (committed) {
      model.apply(gradients);
      applied++;
      log(Kind.COMMIT, LongStream.of(attempts).filter(each -> each != 0).boxed().toList());
    } else {
      log(Kind.ABORT, List.of());
      System.out.println("because of " + manager.errored().map(String::valueOf).orElse("a peer"));
    }
    if (manager.currentStep() != applied) {
      throw new AssertionError(applied + " steps are applied, not " + manager.currentStep());
    }
  }

  /** Takes three calls, so that a fault can leave a step's gradients partly averaged. */
  private static void average(Manager manager, Buffer gradients, long[] attempts) {
    long part = gradients.count() / 4;
    var first = manager.allreduce(gradients.slice(0, part));
    manager.team().allreduce(Buffer.of(attempts), ReduceOp.SUM);
    manager.allreduce(gradients.slice(part, 3 * part)).await();
    first.await();
  }

  private void save(OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeLong(applied);
    out.write(new byte[BALLAST_BYTES]);
    if (isWithin("StateStream")) {
      saboteur.at(Point.SAVE);
    } else if (isWithin("Checkpoints")) {
      saboteur.at(Point.CHECKPOINT);
    }
    out.write(model.toBytes());
  }

  private void load(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    applied = in.readLong();
    in.skipNBytes(BALLAST_BYTES);
    if (isWithin("Healing")) {
      saboteur.at(Point.LOAD);
    }
    ByteBuffer.wrap(in.readAllBytes()).asFloatBuffer().get(model.weights);
    log(Kind.LOAD, List.of());
  }

  private void log(Kind kind, List<Long> contributors) {
    System.out.println(new Entry(kind, attempt, applied, model.digest(), rank, contributors));
  }

  private static boolean isWithin(String type) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith("." + type)));
  }
}
