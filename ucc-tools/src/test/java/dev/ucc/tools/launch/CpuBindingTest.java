package dev.ucc.tools.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CpuBindingTest {
  @Test
  void allowedCpusAreDealtOutAndThenAgain() {
    CpuBinding binding = new CpuBinding(Path.of("taskset"), List.of(2, 3, 4, 8, 10, 11), 2);
    assertEquals(
        List.of("2,3", "4,8", "10,11", "2,3"),
        IntStream.range(0, 4).mapToObj(rank -> binding.prefix(rank).getLast()).toList());
  }
}
