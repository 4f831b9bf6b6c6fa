package dev.ucc.managed;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.ucc.Ucc;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A file system like that of Windows has no POSIX attributes, and cannot open a folder. */
final class WindowsFilesTest {
  @Test
  void membersHealSaveAndResume() throws IOException {
    try (FileSystem windows = Jimfs.newFileSystem(Configuration.windows());
        Warnings warnings = new Warnings()) {
      Path folder = Files.createDirectory(windows.getPath("C:\\run"));

      assertEquals(List.of(40L, 40L), Ucc.builder().callLocal(2, _ -> train(folder, 20)));
      assertEquals(List.of(43L, 43L, 43L), Ucc.builder().callLocal(3, _ -> train(folder, 21)));

      warnings.assertSaidOnly("goes on from the checkpoint of step 20");
    }
  }

  private static long train(Path folder, long steps) {
    Counter counter = new Counter();
    try (Manager manager =
        counter.builder().checkpoints(folder, 10).spoolDirectory(folder).build()) {
      counter.train(manager, steps);
    }
    return counter.sum;
  }
}
