// Logistic regression by SGD that outlives a dead rank. See docs/fault-tolerance.md.
//
//   bin/uccrun -n 4 --max-restarts 1 examples/ResilientTraining.java --crash-rank 0 --crash-step 50

import dev.ucc.Buffer;
import dev.ucc.managed.Manager;

static final int FEATURES = 32;
static final int BATCH = 64;
static final float RATE = 0.5f;
static final int MAX_REPEATS = 5_000;

final int rank = variable("UCC_RANK", 0);
final int ranks = variable("UCC_WORLD_SIZE", 1);
final boolean restarted = variable("UCC_RESTART_COUNT", 0) > 0;

// The state, which a restarted rank gets from a peer.
final float[] weights = new float[FEATURES];
int step;

void main(String[] args) throws InterruptedException {
  Map<String, Integer> options = options(args);
  int steps = options.getOrDefault("--steps", 200);
  boolean crashes = options.getOrDefault("--crash-rank", -1) == rank && !restarted;

  try (Manager manager = Manager.builder().state(this::save, this::load).build()) {
    for (int repeats = 0; step < steps; repeats++) {
      if (repeats > MAX_REPEATS) {
        throw new IllegalStateException("gave up waiting for the other ranks");
      }
      manager.startQuorum();
      float[] gradients = gradientsAndLoss();
      if (crashes && step + 1 >= options.get("--crash-step")) {
        Runtime.getRuntime().halt(1);
      }
      manager.allreduce(Buffer.of(gradients)).await();
      boolean prints = manager.team().rank() == 0;
      // The last step is repeated until all ranks are back, so that all end with its weights.
      if (!manager.shouldCommit() || (step == steps - 1 && manager.participants() < ranks)) {
        Thread.sleep(20);
        continue;
      }
      for (int i = 0; i < FEATURES; i++) {
        weights[i] -= RATE * gradients[i];
      }
      step++;
      repeats = 0;
      if (prints && (step == 1 || step == steps || step % Math.max(1, steps / 10) == 0)) {
        IO.println(
            String.format(
                Locale.ROOT,
                "step %d loss %.4f participants %d",
                step,
                gradients[FEATURES],
                manager.participants()));
      }
    }
  }
  IO.println("rank " + rank + " step " + step + " digest " + digest());
}

/** Draws a batch of points that a hidden plane divides. The last element is the batch's loss. */
float[] gradientsAndLoss() {
  Random random = new Random(new SplittableRandom((long) step * ranks + rank).nextLong());
  float[] result = new float[FEATURES + 1];
  for (int sample = 0; sample < BATCH; sample++) {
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
  ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Float.BYTES * FEATURES);
  bytes.putInt(step).asFloatBuffer().put(weights);
  return bytes.array();
}

void save(OutputStream out) throws IOException {
  out.write(state());
}

void load(InputStream in) throws IOException {
  ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes());
  step = bytes.getInt();
  bytes.asFloatBuffer().get(weights);
}

String digest() {
  CRC32C sum = new CRC32C();
  sum.update(state(), Integer.BYTES, Float.BYTES * FEATURES);
  return HexFormat.of().toHexDigits((int) sum.getValue());
}

static int variable(String name, int otherwise) {
  return System.getenv(name) == null ? otherwise : Integer.parseInt(System.getenv(name));
}

Map<String, Integer> options(String[] args) {
  Map<String, Integer> options = new HashMap<>();
  boolean valid =
      (String.join(" ", args) + " ").matches(" |(--(steps|crash-rank|crash-step) [0-9]{1,9} )+");
  for (int i = 0; valid && i < args.length; i += 2) {
    options.put(args[i], Integer.valueOf(args[i + 1]));
  }
  if (!valid
      || options.containsKey("--crash-rank") != options.containsKey("--crash-step")
      || options.getOrDefault("--crash-rank", 0) >= ranks) {
    System.err.println("Usage: ResilientTraining [--steps N] [--crash-rank R --crash-step S]");
    System.exit(2);
  }
  return options;
}
