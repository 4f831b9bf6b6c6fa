package dev.ucc.tl.nccl.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class NativesTest {
  private static final byte[] LIBRARY = {1, 2, 3, 4};

  @TempDir Path folder;

  @Test
  void aPartIsReplacedWithoutWritingToIt() throws IOException {
    Path file = Files.write(folder.resolve("lib.so"), new byte[] {1, 2});
    try (InputStream openedBefore = Files.newInputStream(file)) {
      Natives.place(LIBRARY, folder, "lib.so");
      assertArrayEquals(new byte[] {1, 2}, openedBefore.readAllBytes());
    }
    assertArrayEquals(LIBRARY, Files.readAllBytes(file));
    try (Stream<Path> all = Files.list(folder)) {
      assertEquals(List.of(file), all.toList());
    }
  }

  @Test
  void aWholeFileIsLeftAlone() throws IOException {
    Path file = Files.write(folder.resolve("lib.so"), LIBRARY);
    Object before = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    Natives.place(LIBRARY, folder, "lib.so");
    assertEquals(before, Files.readAttributes(file, BasicFileAttributes.class).fileKey());
  }
}
