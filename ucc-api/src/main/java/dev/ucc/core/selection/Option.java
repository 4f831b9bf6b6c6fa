package dev.ucc.core.selection;

import dev.ucc.ReduceOp;
import dev.ucc.jit.NotInlined;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;

/**
 * One way to run one collective on one kind of memory, for a range of sizes.
 *
 * @param score the transport's at those sizes
 * @param ifSuited whether the algorithm must also be a good choice, and not just able
 */
public record Option(Choice choice, int score, long firstBytes, long lastBytes, boolean ifSuited) {
  /** Returns whether it runs a call, unless an earlier option does. */
  @NotInlined
  public boolean accepts(CallShape given) {
    long bytes = given.bytes();
    if (bytes < firstBytes || bytes > lastBytes) {
      return false;
    }
    CallShape call = choice.staged() ? OnHost.of(given) : given;
    Transport transport = choice.transport();
    TlAlgorithm algorithm = choice.algorithm();
    return (transport == null || transport.refusal(call).isEmpty())
        && keepsOrder(algorithm, call)
        && algorithm.refusal(call).isEmpty()
        && (!ifSuited || algorithm.suits(call));
  }

  /** Returns false if the call's operator needs a rank order that the algorithm does not keep. */
  static boolean keepsOrder(TlAlgorithm algorithm, CallShape call) {
    ReduceOp op = call.op();
    return op == null || op.commutes() || algorithm.keepsRankOrder();
  }
}
