package dev.ucc.tl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamSegmentTest {
  private static TeamSegment[] segments(int size) {
    MemorySegment file =
        Arena.ofAuto().allocate(SegmentLayout.fitting(0, size).partBytes() * size, 64);
    TeamSegment[] segments = new TeamSegment[size];
    for (int rank = 0; rank < size; rank++) {
      segments[rank] = new TeamSegment(file, rank, size);
    }
    return segments;
  }

  @ParameterizedTest
  @CsvSource({"8, 16", "1024, 16", "8192, 4"})
  void oneOfTwoWritesWhereItLastRead(long bytes, int depth) {
    SegmentLayout layout = segments(2)[0].layout;
    for (long step = 0; step < 100; step++) {
      assertNotEquals(layout.data(0, step, bytes), layout.data(1, step, bytes));
      assertEquals(layout.data(1, step, bytes), layout.data(0, step + depth, bytes));
      assertEquals(layout.data(0, step, bytes), layout.data(1, step + depth, bytes));
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 8", "3, 8192", "4, 8", "4, 8192"})
  void inALargerTeamEachKeepsToItsOwnPart(int size, long bytes) {
    SegmentLayout layout = segments(size)[0].layout;
    for (long step = 0; step < 100; step++) {
      for (int rank = 0; rank < size; rank++) {
        assertEquals(rank, layout.data(rank, step, bytes) / layout.partBytes());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"8, 16, 0", "8, 16, 1", "8192, 4, 0", "8192, 4, 1"})
  void aPlaceIsUsedAgainOnlyWhenBothHaveConsumedItsStep(long bytes, int depth, int first) {
    TeamSegment[] segments = segments(2);
    assertNotEquals(-1, segments[0].reserve(depth - 1, bytes));
    segments[first].consume(0);
    assertEquals(-1, segments[0].reserve(depth, bytes));
    segments[1 - first].consume(0);
    assertEquals(segments[1].layout.data(1, 0, bytes), segments[0].reserve(depth, bytes));
    assertEquals(-1, segments[0].reserve(depth + 1, bytes));
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 1", "3, 0", "3, 2"})
  void aClaimLeavesACellAloneUntilAllHaveConsumedIt(int size, int last) {
    TeamSegment[] segments = segments(size);
    TeamSegment segment = segments[0];
    long word = segment.layout.cell(0, SegmentLayout.CELLS) + SegmentLayout.SIGNATURE;
    segment.memory.set(word, 7);
    for (int i = 1; i <= size; i++) {
      segments[(last + i) % size].consume(0);
      assertEquals(i == size, segment.haveConsumed(1));
      segment.claim(SegmentLayout.CELLS, true);
      assertEquals(i == size ? 0 : 7, segment.memory.get(word));
    }
  }
}
