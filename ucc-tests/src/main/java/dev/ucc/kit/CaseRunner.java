package dev.ucc.kit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.Plan;
import dev.ucc.Team;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.kit.cases.Case;
import dev.ucc.kit.cases.CaseArguments;
import dev.ucc.kit.cases.CaseGenerator;
import dev.ucc.kit.cases.Dataset;
import dev.ucc.kit.cases.Findings;
import dev.ucc.kit.cases.Rule;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.zip.CRC32;

/**
 * Plays one rank's part in cases, and checks its memory after each. The kind of memory and the way
 * of calling are the same on all ranks in half of the cases, and each rank's own in the rest.
 */
final class CaseRunner implements AutoCloseable {
  /** How far apart in a dataset's period the blocks of a divided source start. */
  private static final int BLOCK_STRIDE = 31;

  private enum Mode {
    BLOCKING,
    POSTED,
    PREPARED
  }

  /** A case as this rank runs it. */
  private record Turn(
      Case call, CaseArguments layout, GuardedBuffer from, GuardedBuffer to, Mode mode, int rank) {
    @Override
    public String toString() {
      return "%s; rank %d, %s, %s"
          .formatted(
              call,
              rank,
              mode.name().toLowerCase(Locale.ROOT),
              layout.inPlace ? "in place in " + to.kind() : from.kind() + " to " + to.kind());
    }
  }

  private final Team team;
  private final int kinds;
  private final GuardedBuffer first;
  private final GuardedBuffer second;
  private final Findings findings;
  private final Function<BufferUse, String> job;
  private final CRC32 digest = new CRC32();

  /** Every member makes one. {@code job} starts each report. */
  CaseRunner(
      Team team, List<MemoryKind> memory, Findings findings, Function<BufferUse, String> job) {
    this.team = team;
    this.findings = findings;
    this.job = job;
    kinds = memory.size();
    first = new GuardedBuffer(team, memory, CaseGenerator.maxBytes(team.size()));
    second = new GuardedBuffer(team, memory, CaseGenerator.maxBytes(team.size()));
  }

  /**
   * Runs a case.
   *
   * @param variant changes all that must not change the result
   * @param alike whether all ranks must call in the same way, as they must if the call is refused
   * @return a digest of the result, if the dataset is not exact
   */
  long play(Case call, int variant, boolean alike) {
    Turn turn = arrange(call, variant, alike);
    CaseArguments layout = turn.layout();
    Buffer source = turn.from().slice(layout.sourceStart, layout.source.length);
    if (!layout.inPlace && source.memoryType().equals(MemoryType.HOST) && call.seed() % 4 == 0) {
      source = Buffer.of(source.segment().asReadOnly(), source.type());
    }
    Collective collective =
        layout.collective(
            source, turn.to().slice(layout.destinationStart, layout.destination.length));
    boolean confined = turn.from().kind().isConfined() || turn.to().kind().isConfined();
    int place = call.dice(-1000).nextInt(127);
    if (turn.mode() == Mode.PREPARED) {
      Plan plan = team.prepare(collective);
      if (isRepeated(call)) {
        attempt(turn, place + 1, plan::run);
      }
      attempt(turn, place, confined || place % 2 == 0 ? plan::run : () -> plan.post().await());
    } else {
      boolean blocks = confined || turn.mode() == Mode.BLOCKING;
      Runnable run = blocks ? () -> team.run(collective) : () -> team.post(collective).await();
      if (isRepeated(call)) {
        attempt(turn, place + 1, run);
      }
      attempt(turn, place, run);
    }
    return digest.getValue();
  }

  /** Returns whether a case runs twice, with other values, so that a plan is used again. */
  private static boolean isRepeated(Case call) {
    return call.count() < 4096 && call.dice(-1001).nextInt(6) == 0;
  }

  private Turn arrange(Case call, int variant, boolean alike) {
    SplittableRandom common = call.dice(variant * 10_000L);
    SplittableRandom own = call.dice(variant * 10_000L + 1 + team.rank());
    CaseArguments layout = new CaseArguments(call, team.rank(), own);
    boolean sameMemory = common.nextBoolean();
    int kind = common.nextInt(kinds);
    Mode mode =
        List.of(Mode.values()).get((common.nextBoolean() || alike ? common : own).nextInt(3));
    DataType type = call.data().type;
    long taken = Math.max(layout.destination.length, layout.inPlace ? layout.source.length : 0);
    second.take(sameMemory ? kind : own.nextInt(kinds), type, taken, own);
    if (!layout.inPlace) {
      first.take(sameMemory ? kind : own.nextInt(kinds), type, layout.source.length, own);
    }
    return new Turn(call, layout, layout.inPlace ? second : first, second, mode, team.rank());
  }

  private void attempt(Turn turn, int place, Runnable run) {
    CaseArguments layout = turn.layout();
    GuardedBuffer from = turn.from();
    turn.to().blank(0xA0 + turn.rank());
    if (!layout.inPlace) {
      turn.to().store();
      from.blank(0x50 + turn.rank());
    }
    for (int block = 0; block < layout.source.counts.length; block++) {
      long offset = from.start() + layout.sourceStart + layout.source.offsets[block];
      int start = place + BLOCK_STRIDE * block;
      turn.call().data().input(turn.rank(), start, from.image, offset, layout.source.counts[block]);
    }
    from.store();
    run.run();
    MemorySegment contents = turn.to().contents();
    digest.reset();
    if (layout.takes && turn.call().form().covered(turn.rank(), team.size()) > 0) {
      for (int block = 0; block < layout.destination.counts.length; block++) {
        checkBlock(turn, block, place, contents);
      }
    }
    compare(Rule.GUARDS, turn, turn.to(), contents, 0, contents.byteSize());
    if (!layout.inPlace) {
      MemorySegment given = from.contents();
      long size = turn.call().data().type.byteSize();
      long start = from.start() * size;
      long end = start + layout.source.length * size;
      compare(Rule.SOURCES, turn, from, given, start, end);
      compare(Rule.GUARDS, turn, from, given, 0, start);
      compare(Rule.GUARDS, turn, from, given, end, given.byteSize());
    }
  }

  /** Checks a block of the result, and leaves in the image what it really holds. */
  private void checkBlock(Turn turn, int block, int place, MemorySegment contents) {
    BufferUse form = turn.call().form();
    Dataset data = turn.call().data();
    GuardedBuffer to = turn.to();
    CaseArguments layout = turn.layout();
    long offset = to.start() + layout.destinationStart + layout.destination.offsets[block];
    long count = layout.destination.counts[block];
    int start = place + (form.dividesSource ? BLOCK_STRIDE * turn.rank() : 0);
    int at = Math.toIntExact(offset * data.type.byteSize());
    int bytes = Math.toIntExact(count * data.type.byteSize());
    int covered = form.covered(turn.rank(), team.size());
    // A lone rank's NaN is combined with nothing, so it may keep its bits.
    boolean exact = data.exact && (covered > 1 || data.rule != Rule.NAN_WINS);
    if (!form.reduces()) {
      int giver = form.dividesDestination ? block : turn.call().root();
      data.input(giver, start, to.image, offset, count);
    } else if (exact) {
      data.result(covered, start, to.image, offset, count);
    }
    if (!exact || !compare(data.rule, turn, to, contents, at, (long) at + bytes)) {
      MemorySegment.copy(contents, JAVA_BYTE, at, to.image, at, bytes);
      digest.update(to.image, at, bytes);
    }
  }

  private boolean compare(
      Rule rule, Turn turn, GuardedBuffer memory, MemorySegment contents, long from, long to) {
    long at = memory.difference(contents, from, to);
    findings.check(
        rule,
        at < 0,
        () -> job.apply(turn.call().form()) + ": " + turn + ": " + memory.describe(contents, at));
    return at < 0;
  }

  @Override
  public void close() {
    first.close();
    second.close();
  }
}
