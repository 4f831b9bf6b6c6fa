package dev.ucc;

import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Fills the outer cells of each rank's block of a grid from its neighbours' blocks, for a stencil.
 *
 * <p>A block is one buffer in row-major order, with a halo of the same width on every side. The
 * ranks form a grid in row-major order too. Not thread-safe.
 */
public final class Halo implements AutoCloseable {
  /** The layers across one dimension: so many runs, each a stride after the last. In elements. */
  private record Dimension(
      int lower, int upper, long runs, long stride, long run, Buffer sent, Buffer received) {}

  private final Buffer block;
  private final List<Dimension> dimensions = new ArrayList<>();
  private final Team team;

  private Halo(Team parent, Buffer block, int[] shape, int width, int[] ranks, boolean[] periodic) {
    this.block = block;
    long stride = block.count();
    int rankStride = parent.size();
    for (int d = 0; d < shape.length; d++) {
      long runs = block.count() / stride;
      long run = stride / shape[d] * width;
      rankStride /= ranks[d];
      int place = parent.rank() / rankStride % ranks[d];
      int first = parent.rank() - place * rankStride;
      int lower = first + Math.floorMod(place - 1, ranks[d]) * rankStride;
      int upper = first + (place + 1) % ranks[d] * rankStride;
      long packed = runs == 1 ? 0 : runs * run;
      dimensions.add(
          new Dimension(
              (periodic[d] || place > 0) ? lower : Team.NO_RANK,
              (periodic[d] || place < ranks[d] - 1) ? upper : Team.NO_RANK,
              runs,
              stride,
              run,
              allocate(packed),
              allocate(packed)));
      stride /= shape[d];
    }
    team = parent.duplicate().named("halo");
  }

  private Buffer allocate(long count) {
    return Buffer.of(Arena.ofAuto().allocate(count * block.type().byteSize()), block.type());
  }

  /**
   * Describes this rank's block. Every rank of the team calls this.
   *
   * @param block host memory
   * @param shape the block's length in each dimension, with the halo on both sides
   * @param width the halo's layers of cells
   * @param ranks the number of ranks along each dimension, whose product is the team's size
   * @param periodic whether each dimension wraps around. If not, its outermost halos are left
   *     alone.
   */
  public static Halo of(
      Team team, Buffer block, int[] shape, int width, int[] ranks, boolean[] periodic) {
    int dimensions = Nulls.given(shape, "Halo.of: the shape").length;
    if (dimensions == 0
        || Nulls.given(ranks, "Halo.of: the array of ranks").length != dimensions
        || Nulls.given(periodic, "Halo.of: the array of flags").length != dimensions) {
      throw new IllegalArgumentException(
          "Halo.of: the three arrays need one entry for each dimension");
    } else if (width < 1 || Arrays.stream(shape).anyMatch(length -> length / 3 < width)) {
      throw new IllegalArgumentException(
          "Halo.of: the shape is %s and the width %d; each length needs two halos, and as many cells of its own as one"
              .formatted(Arrays.toString(shape), width));
    } else if (product(shape) != Nulls.given(block, "Halo.of: the block").count()
        || !block.memoryType().equals(MemoryType.HOST)) {
      throw new IllegalArgumentException(
          "Halo.of: the block is %s, but it must be host memory of the shape %s"
              .formatted(block, Arrays.toString(shape)));
    } else if (Arrays.stream(ranks).anyMatch(count -> count < 1)
        || product(ranks) != Nulls.given(team, "Halo.of: the team").size()) {
      throw new IllegalArgumentException(
          "Halo.of: a grid of %s ranks does not hold this team of %d"
              .formatted(Arrays.toString(ranks), team.size()));
    }
    return new Halo(team, block, shape, width, ranks, periodic);
  }

  private static double product(int[] lengths) {
    return Arrays.stream(lengths).asDoubleStream().reduce(1, (a, b) -> a * b);
  }

  /** Exchanges the halos, one dimension after another, which fills the corners too. */
  public void exchange() {
    for (Dimension each : dimensions) {
      long last = each.stride() - each.run();
      shift(each, each.run(), each.lower(), last, each.upper());
      shift(each, last - each.run(), each.upper(), 0, each.lower());
    }
  }

  private void shift(Dimension across, long from, int destination, long to, int source) {
    boolean packs = across.runs() > 1;
    Buffer sent = packs ? across.sent() : block.slice(from, across.run());
    Buffer received = packs ? across.received() : block.slice(to, across.run());
    if (packs && destination != Team.NO_RANK) {
      copy(across, block, from, across.stride(), sent, 0, across.run());
    }
    Status status = team.sendReceive(sent, destination, 0, received, source, 0);
    if (source != Team.NO_RANK && status.count() != received.count()) {
      throw new CollectiveMismatchException(
          "exchange: rank %d's edge has %d cells, but this rank's has %d; neighbours must be equally long there"
              .formatted(source, status.count(), received.count()));
    } else if (packs && source != Team.NO_RANK) {
      copy(across, received, 0, across.run(), block, to, across.stride());
    }
  }

  private static void copy(
      Dimension across,
      Buffer from,
      long start,
      long step,
      Buffer to,
      long target,
      long targetStep) {
    long size = from.type().byteSize();
    for (long i = 0; i < across.runs(); i++) {
      SegmentCopy.copy(
          from.segment(),
          (start + i * step) * size,
          to.segment(),
          (target + i * targetStep) * size,
          across.run() * size);
    }
  }

  /** Closes the duplicate of the team on which it sends. */
  @Override
  public void close() {
    team.close();
  }
}
