import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The solver on two ranks with no library and no checks, which is the floor for Java. Arguments:
 * SIDE SOLVES ZEROED_FILE.
 *
 * <p>The ranks map the file, in which each has one slot for odd exchanges and one for even ones. A
 * slot is the number of its latest exchange, and then the data.
 */
public final class BareSolver extends Solver<RuntimeException> {
  private static final int FILE_BYTES = 65536;
  private static final int SLOT_WORDS = 1024;
  private static final int SPINS_BEFORE_YIELD = 2000;

  private final LongBuffer numbers;
  private final DoubleBuffer data;
  private long exchanges;

  private BareSolver(int rank, int side, ByteBuffer shared) {
    super(rank, 2, side);
    numbers = shared.asLongBuffer();
    data = shared.asDoubleBuffer();
  }

  public static void main(String[] args) throws IOException {
    int rank = Integer.parseInt(System.getenv("UCC_RANK"));
    int side = Integer.parseInt(args[0]);
    int solves = Integer.parseInt(args[1]);
    try (FileChannel file =
        FileChannel.open(Path.of(args[2]), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer shared = file.map(FileChannel.MapMode.READ_WRITE, 0, FILE_BYTES);
      new BareSolver(rank, side, shared.order(ByteOrder.nativeOrder())).run(solves);
    }
  }

  @Override
  void exchange(double[] vector) {
    data.put(startExchange(), vector, rowStart(rank == 0 ? rows : 1), side);
    data.get(awaitOther(), vector, rowStart(rank == 0 ? rows + 1 : 0), side);
  }

  @Override
  double total(double own) {
    data.put(startExchange(), own);
    return own + data.get(awaitOther());
  }

  /** Returns where this rank's data goes. */
  private int startExchange() {
    exchanges++;
    return slot(rank) + 1;
  }

  /** Publishes this rank's slot, waits for the other's, and returns where its data is. */
  @SuppressWarnings("ThreadPriorityCheck") // The other rank may need this core.
  private int awaitOther() {
    int other = slot(rank ^ 1);
    VarHandle.fullFence(); // Pairs with the other rank's last acquireFence below.
    numbers.put(slot(rank), exchanges);
    for (int spins = 0; numbers.get(other) != exchanges; spins++) {
      VarHandle.acquireFence();
      if (spins > SPINS_BEFORE_YIELD) {
        Thread.yield();
      } else {
        Thread.onSpinWait();
      }
    }
    VarHandle.acquireFence();
    return other + 1;
  }

  private int slot(int owner) {
    return ((int) (exchanges & 1) * 2 + owner) * SLOT_WORDS;
  }
}
