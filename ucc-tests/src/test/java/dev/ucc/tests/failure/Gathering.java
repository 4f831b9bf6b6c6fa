package dev.ucc.tests.failure;

import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.soak.Layout;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The allgather of one job whose ranks are threads that call {@code join}. */
final class Gathering {
  private final Layout layout;
  private final byte[][] values;
  private final CountDownLatch missing;

  Gathering(Layout layout, int size) {
    this.layout = layout;
    values = new byte[size][];
    missing = new CountDownLatch(size);
  }

  /** Returns a builder whose waits have no deadline of their own. */
  Ucc.Builder builder(int rank) {
    Ucc.Builder builder = Ucc.builder().set("UCC_TIMEOUT", "never");
    for (String setting : layout.settings(rank)) {
      String[] parts = setting.split("=", 2);
      builder.set(parts[0], parts[1]);
    }
    return builder.join(rank, values.length, value -> allgather(rank, value));
  }

  List<byte[]> allgather(int rank, byte[] value) {
    values[rank] = value;
    missing.countDown();
    try {
      missing.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("the allgather was interrupted", e);
    }
    return List.of(values);
  }
}
