package dev.ucc.managed.state;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/**
 * Holds a received state until it is whole. Only its owner may read the file, and the JDK removes
 * its name as it opens it, so not even a killed process leaves it behind.
 */
final class ReceivedState implements AutoCloseable {
  private static final int READ_BYTES = 64 * 1024;

  private final SeekableByteChannel file;

  ReceivedState(SeekableByteChannel file) {
    this.file = file;
  }

  static ReceivedState in(Path folder) throws IOException {
    Path path = folder.resolve("ucc-state-" + UUID.randomUUID());
    var options = Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return new ReceivedState(Files.newByteChannel(path, options));
    }
    var ownerOnly = PosixFilePermissions.fromString("rw-------");
    return new ReceivedState(
        Files.newByteChannel(path, options, PosixFilePermissions.asFileAttribute(ownerOnly)));
  }

  void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }

  /** Returns all that was appended. */
  InputStream read() throws IOException {
    return stream(file.position(0));
  }

  /** Reads a file in short pieces, since the JDK would copy a long one through native memory. */
  static InputStream stream(SeekableByteChannel file) {
    InputStream pieces =
        new FilterInputStream(Channels.newInputStream(file)) {
          @Override
          public int read(byte[] bytes, int offset, int count) throws IOException {
            return super.read(bytes, offset, Math.min(count, READ_BYTES));
          }
        };
    return new BufferedInputStream(pieces, READ_BYTES);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      // Nothing in the file is needed any more.
    }
  }
}
