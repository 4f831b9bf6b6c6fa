// Logistic regression by SGD that outlives a dead rank. See docs/reference/fault-tolerance.md.
//
//   bin/uccrun -n 4 --max-restarts 1 examples/ResilientTraining.java --crash-rank 0 --crash-step 50
//   bin/uccrun -n 4 examples/ResilientTraining.java --steps 100000 --checkpoints run1

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.managed.Manager;
import dev.ucc.managed.Share;

static final int FEATURES = 32;
static final int BATCH = 256;
static final float RATE = 0.5f;
static final int STEPS_A_CHECKPOINT = 50;

final int rank = variable("UCC_RANK", 0);
final int ranks = variable("UCC_WORLD_SIZE", 1);
final boolean restarted = variable("UCC_RESTART_COUNT", 0) > 0;

// The state, which a restarted rank gets from a peer or a checkpoint.
final float[] weights = new float[FEATURES];

void main(String[] args) throws InterruptedException {
  Map<String, String> options = options(args);
  int steps = Integer.parseInt(options.getOrDefault("--steps", "200"));
  int crashStep = Integer.parseInt(options.getOrDefault("--crash-step", "0"));
  boolean crashes =
      Integer.parseInt(options.getOrDefault("--crash-rank", "-1")) == rank && !restarted;

  Manager.Builder builder = Manager.builder().state(this::save, this::load);
  if (options.containsKey("--checkpoints")) {
    builder.checkpoints(Path.of(options.get("--checkpoints")), STEPS_A_CHECKPOINT);
  }
  long step;
  try (Manager manager = builder.build()) {
    while ((step = manager.currentStep()) < steps) {
      manager.startQuorum();
      Share samples = manager.share(BATCH);
      step = manager.currentStep() + 1;
      float[] gradients = gradientsAndLoss(step, samples);
      if (crashes && step >= crashStep) {
        Runtime.getRuntime().halt(1);
      }
      manager.allreduce(Buffer.of(gradients), ReduceOp.SUM).await();
      boolean prints = manager.team().rank() == 0;
      if (!manager.shouldCommit()) {
        continue;
      }
      for (int i = 0; i < FEATURES; i++) {
        weights[i] -= RATE * gradients[i];
      }
      if (prints && (step == 1 || step == steps || step % Math.max(1, steps / 10) == 0)) {
        IO.println(
            String.format(
                Locale.ROOT,
                "step %d loss %.4f participants %d",
                step,
                gradients[FEATURES],
                manager.participants()));
      }
      if (options.containsKey("--crash-rank") && manager.members() < ranks) {
        Thread.sleep(100); // Only for the show: a model this small is trained before a JVM starts.
      }
    }
  }
  IO.println("rank " + rank + " step " + step + " digest " + digest());
}

/** Draws some of a batch of points that a hidden plane divides. The last element is their loss. */
float[] gradientsAndLoss(long step, Share samples) {
  float[] result = new float[FEATURES + 1];
  for (int sample : samples) {
    SplittableRandom random = new SplittableRandom(step * BATCH + sample);
    double[] point = random.doubles(FEATURES, -2, 2).toArray();
    double truth = 0;
    double guess = 0;
    for (int i = 0; i < FEATURES; i++) {
      truth += Math.sin(i) * point[i];
      guess += weights[i] * point[i];
    }
    double sign = truth > 0 ? 1 : -1;
    for (int i = 0; i < FEATURES; i++) {
      result[i] -= (float) (sign * point[i] / (1 + Math.exp(sign * guess)) / BATCH);
    }
    result[FEATURES] += (float) (Math.log1p(Math.exp(-sign * guess)) / BATCH);
  }
  return result;
}

byte[] state() {
  ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * FEATURES);
  bytes.asFloatBuffer().put(weights);
  return bytes.array();
}

void save(OutputStream out) throws IOException {
  out.write(state());
}

void load(InputStream in) throws IOException {
  ByteBuffer.wrap(in.readAllBytes()).asFloatBuffer().get(weights);
}

String digest() {
  CRC32C sum = new CRC32C();
  sum.update(state());
  return HexFormat.of().toHexDigits((int) sum.getValue());
}

static int variable(String name, int otherwise) {
  return System.getenv(name) == null ? otherwise : Integer.parseInt(System.getenv(name));
}

Map<String, String> options(String[] args) {
  Map<String, String> options = new HashMap<>();
  boolean valid = args.length % 2 == 0;
  for (int i = 0; valid && i < args.length; i += 2) {
    options.put(args[i], args[i + 1]);
    valid =
        args[i].equals("--checkpoints")
            || (args[i] + " " + args[i + 1]).matches("--(steps|crash-rank|crash-step) [0-9]{1,9}");
  }
  if (!valid
      || options.containsKey("--crash-rank") != options.containsKey("--crash-step")
      || Integer.parseInt(options.getOrDefault("--crash-rank", "0")) >= ranks) {
    System.err.println(
        "Usage: ResilientTraining [--steps N] [--checkpoints FOLDER] [--crash-rank R --crash-step S]");
    System.exit(2);
  }
  return options;
}
