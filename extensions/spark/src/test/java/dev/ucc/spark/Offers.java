package dev.ucc.spark;

import dev.ucc.Ucc;
import java.util.Base64;
import java.util.concurrent.CancellationException;

/** Shows what a rank gives to Spark's allGather. */
final class Offers {
  private Offers() {}

  static String sample(int rank) {
    Ucc.Builder builder = Ucc.builder().set("UCC_TL_TCP_IFACE", "127.0.0.1/32");
    builder.join(
        rank,
        Cluster.SLOTS,
        own -> {
          throw new CancellationException(Base64.getEncoder().encodeToString(own));
        });
    try {
      builder.build().close();
    } catch (CancellationException offer) {
      return offer.getMessage();
    }
    throw new AssertionError("the allgather was not called");
  }
}
