package dev.ucc.managed.state;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ucc.UccException;
import dev.ucc.managed.protocol.DurableFiles;
import dev.ucc.managed.protocol.StateVersion;
import dev.ucc.net.Quietly;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a checkpoint. Numbers are big-endian, and checksums are CRC-32C.
 *
 * <pre>
 *  0  "UCCSTATE"
 *  8  the format's version (4), the checksum of bytes 0 to 11 (4)
 * 16  the step (8), the id of the quorum that committed it (8)
 * 32  the state's length (8) and checksum (4)
 * 44  the checksum of bytes 0 to 43 (4)
 * 48  what the save callback wrote
 * </pre>
 */
final class CheckpointFile {
  static final int VERSION = 1;
  static final int HEADER_BYTES = 48;

  private static final long MAGIC = 0x5543_4353_5441_5445L;
  private static final int PREFIX_BYTES = 16;

  /** The JDK copies each write to native memory of that size, so none is longer than this. */
  private static final int CHUNK_BYTES = 1 << 20;

  private record Header(StateVersion version, long length, int checksum) {}

  private CheckpointFile() {}

  private static Header header(Path path, FileChannel file) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.wrap(Channels.newInputStream(file.position(0)).readNBytes(HEADER_BYTES));
    if (bytes.limit() < PREFIX_BYTES
        || bytes.getLong(0) != MAGIC
        || bytes.getInt(12) != DurableFiles.checksum(bytes, 0, 12)) {
      throw new IOException("it does not start as a checkpoint does");
    } else if (bytes.getInt(8) != VERSION) {
      throw new UccException(
          "the checkpoint %s has format %s, and this release reads only format %s; use a newer release"
              .formatted(path, bytes.getInt(8), VERSION));
    } else if (bytes.limit() < HEADER_BYTES
        || bytes.getInt(44) != DurableFiles.checksum(bytes, 0, 44)) {
      throw new IOException("its header is damaged");
    }
    return new Header(
        new StateVersion(bytes.getLong(24), bytes.getLong(16)),
        bytes.getLong(32),
        bytes.getInt(40));
  }

  /** Returns whether a file says that it holds a version. */
  static boolean holds(Path path, StateVersion version) {
    try (FileChannel file = FileChannel.open(path)) {
      return header(path, file).version().equals(version);
    } catch (IOException _) {
      return false;
    }
  }

  /**
   * Reads a whole file, and then returns a stream of its state.
   *
   * @throws IOException if it is not a sound checkpoint of that step
   * @throws UccException if it is of a newer format
   */
  static InputStream verify(Path path, FileChannel file, long step) throws IOException {
    Header header = header(path, file);
    if (header.version().step() != step) {
      throw new IOException("it holds step " + header.version().step());
    } else if (file.size() - HEADER_BYTES != header.length()) {
      throw new IOException(
          "it has %s of the state's %s bytes"
              .formatted(file.size() - HEADER_BYTES, header.length()));
    }
    CRC32C checksum = new CRC32C();
    for (ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES); file.read(chunk.clear()) >= 0; ) {
      checksum.update(chunk.flip());
    }
    if ((int) checksum.getValue() != header.checksum()) {
      throw new IOException("its checksum is wrong");
    }
    return ReceivedState.stream(file.position(HEADER_BYTES));
  }

  /**
   * A checkpoint that is being written. A failure to write is kept for {@link #finish}, so that the
   * state's digest is still taken.
   */
  static final class Draft extends OutputStream {
    private final Path path;
    private final FileChannel file;
    private @Nullable IOException failure;

    /** Throws a {@link FileAlreadyExistsException} if another member has begun this draft. */
    Draft(Path path) throws IOException {
      this.path = path;
      file = FileChannel.open(path, CREATE_NEW, WRITE).position(HEADER_BYTES);
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
      try {
        for (int done = 0; failure == null && done < count; ) {
          done +=
              file.write(
                  ByteBuffer.wrap(bytes, offset + done, Math.min(count - done, CHUNK_BYTES)));
        }
      } catch (IOException e) {
        failure = e;
      }
    }

    void finish(StateVersion version, StateDigest digest) throws IOException {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).putLong(MAGIC).putInt(VERSION);
      header.putInt(DurableFiles.checksum(header, 0, 12));
      header.putLong(version.step()).putLong(version.origin());
      header.putLong(digest.length()).putInt(digest.checksum());
      header.putInt(DurableFiles.checksum(header, 0, 44)).flip();
      if (failure != null) {
        throw failure;
      }
      while (header.hasRemaining()) {
        file.write(header, header.position());
      }
    }

    void sync() throws IOException {
      try (file) {
        file.force(true);
      }
    }

    Path path() {
      return path;
    }

    /** Removes the draft, unless it has been given its final name. */
    void discard() {
      Quietly.close(file);
      Quietly.close(() -> Files.deleteIfExists(path));
    }
  }
}
