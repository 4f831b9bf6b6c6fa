package dev.ucc.tl.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoardTest {
  private static Board[] boards(int size) {
    MemorySegment file =
        Arena.ofAuto().allocate(SegmentLayout.fitting(0, size).partBytes() * size, 64);
    Board[] boards = new Board[size];
    for (int rank = 0; rank < size; rank++) {
      boards[rank] = new Board(file, rank, size);
    }
    return boards;
  }

  @ParameterizedTest
  @CsvSource({"8, 16", "1024, 16", "8192, 4"})
  void oneOfTwoWritesWhereItLastRead(long bytes, int depth) {
    SegmentLayout layout = boards(2)[0].layout;
    for (long step = 0; step < 100; step++) {
      assertNotEquals(layout.data(0, step, bytes), layout.data(1, step, bytes));
      assertEquals(layout.data(1, step, bytes), layout.data(0, step + depth, bytes));
      assertEquals(layout.data(0, step, bytes), layout.data(1, step + depth, bytes));
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 8", "3, 8192", "4, 8", "4, 8192"})
  void inALargerTeamEachKeepsToItsOwnPart(int size, long bytes) {
    SegmentLayout layout = boards(size)[0].layout;
    for (long step = 0; step < 100; step++) {
      for (int rank = 0; rank < size; rank++) {
        assertEquals(rank, layout.data(rank, step, bytes) / layout.partBytes());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"8, 16, 0", "8, 16, 1", "8192, 4, 0", "8192, 4, 1"})
  void aPlaceIsUsedAgainOnlyWhenBothHaveConsumedItsStep(long bytes, int depth, int first) {
    Board[] boards = boards(2);
    assertNotEquals(-1, boards[0].reserve(depth - 1, bytes));
    boards[first].consume(0);
    assertEquals(-1, boards[0].reserve(depth, bytes));
    boards[1 - first].consume(0);
    assertEquals(boards[1].layout.data(1, 0, bytes), boards[0].reserve(depth, bytes));
    assertEquals(-1, boards[0].reserve(depth + 1, bytes));
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 1", "3, 0", "3, 2"})
  void aClaimLeavesACellAloneUntilAllHaveConsumedIt(int size, int last) {
    Board[] boards = boards(size);
    Board board = boards[0];
    long word = board.layout.cell(0, SegmentLayout.CELLS) + SegmentLayout.SIGNATURE;
    board.memory.set(JAVA_LONG, word, 7);
    for (int i = 1; i <= size; i++) {
      boards[(last + i) % size].consume(0);
      assertEquals(i == size, board.haveConsumed(1));
      board.claim(SegmentLayout.CELLS, true);
      assertEquals(i == size ? 0 : 7, board.memory.get(JAVA_LONG, word));
    }
  }
}
