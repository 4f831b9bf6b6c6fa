package dev.ucc.managed.protocol;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.CRC32C;

/** Replaces a file so that a crash leaves either the old one or the whole new one. */
public final class DurableFiles {
  private DurableFiles() {}

  /** Gives a draft, whose content is already synced, its final name in the same folder. */
  public static void rename(Path draft, Path file) throws IOException {
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (!draft.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return; // Windows cannot open a folder.
    }
    try (FileChannel folder = FileChannel.open(draft.resolveSibling("."))) {
      folder.force(true);
    }
  }

  /** Returns the CRC-32C of some bytes of a buffer. */
  public static int checksum(ByteBuffer bytes, int offset, int length) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.slice(offset, length));
    return (int) sum.getValue();
  }
}
