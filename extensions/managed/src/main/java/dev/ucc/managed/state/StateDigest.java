package dev.ucc.managed.state;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Takes the length and the CRC-32C of a state as it is saved, and passes the bytes on. */
final class StateDigest extends OutputStream {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final OutputStream next;
  private final CRC32C checksum = new CRC32C();
  private long length;

  /** Takes a stream that it never closes. */
  StateDigest(OutputStream next) {
    this.next = next;
  }

  void save(StateCallbacks.Saver saver) throws IOException {
    try (OutputStream out = new BufferedOutputStream(this, BUFFER_BYTES)) {
      saver.save(out);
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    checksum.update(bytes, offset, count);
    length += count;
    next.write(bytes, offset, count);
  }

  long length() {
    return length;
  }

  int checksum() {
    return (int) checksum.getValue();
  }

  long value() {
    return of(length, checksum);
  }

  /** Returns a state's digest, which is never 0. */
  static long of(long length, CRC32C checksum) {
    return Long.MIN_VALUE | length << Integer.SIZE | checksum.getValue();
  }
}
