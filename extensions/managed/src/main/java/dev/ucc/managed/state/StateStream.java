package dev.ucc.managed.state;

import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Carries a state over a team's messages, with one chunk of memory on each side.
 *
 * <pre>
 * tag CHUNK, any number of times:  1 to CHUNK_BYTES bytes of the state
 * tag END, once the saver returns: length (8 bytes), CRC-32C of all chunks (8 bytes); big-endian
 * </pre>
 */
public final class StateStream extends OutputStream {
  public static final int CHUNK_BYTES = 1 << 20;
  static final int CHUNK = 0;
  static final int END = 1;

  private final Team team;
  private final int[] receivers;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private final CRC32C checksum = new CRC32C();
  private int filled;
  private long length;
  private boolean closed;
  private @Nullable UccException failure;

  private StateStream(Team team, int[] receivers) {
    this.team = team;
    this.receivers = receivers;
  }

  /**
   * Saves once for all receivers, and returns the digest of the state.
   *
   * @throws UccException if a message failed, even if the saver has hidden that
   */
  static long send(Team team, int[] receivers, StateCallbacks.Saver saver) throws IOException {
    StateStream out = new StateStream(team, receivers);
    try {
      saver.save(out);
    } catch (IOException | RuntimeException e) {
      if (out.failure == null) {
        throw e;
      }
    } finally {
      out.close();
    }
    if (out.failure != null) {
      throw out.failure;
    }
    out.sendChunk();
    out.sendAll(Buffer.of(trailer(out.length, out.checksum)), END);
    return StateDigest.of(out.length, out.checksum);
  }

  /**
   * Returns once the spool has the whole state.
   *
   * @throws IOException if the spool failed
   * @throws UccException if a message failed, or the state is damaged
   */
  static void receive(Team team, int donor, ReceivedState spool) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    CRC32C checksum = new CRC32C();
    long length = 0;
    while (true) {
      Status status = team.receive(Buffer.of(chunk), donor, Team.ANY_TAG);
      int count = (int) status.bytes();
      if (status.tag() == END) {
        if (!Arrays.equals(Arrays.copyOf(chunk, count), trailer(length, checksum))) {
          throw new UccException(
              "healing: the " + length + " bytes received do not match the donor's checksum");
        }
        return;
      }
      checksum.update(chunk, 0, count);
      length += count;
      spool.append(ByteBuffer.wrap(chunk, 0, count));
    }
  }

  private static byte[] trailer(long length, CRC32C checksum) {
    return ByteBuffer.allocate(2 * Long.BYTES).putLong(length).putLong(checksum.getValue()).array();
  }

  @Override
  public void write(int value) throws IOException {
    makeRoom();
    chunk[filled++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    Objects.checkFromIndexSize(offset, count, bytes.length);
    for (int done = 0; done < count; ) {
      makeRoom();
      int part = Math.min(count - done, CHUNK_BYTES - filled);
      System.arraycopy(bytes, offset + done, chunk, filled, part);
      filled += part;
      done += part;
    }
  }

  private void makeRoom() throws IOException {
    if (closed) {
      throw new IOException("the state's stream is closed");
    }
    if (filled == CHUNK_BYTES && failure == null) {
      try {
        sendChunk();
      } catch (UccException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  private void sendChunk() {
    if (filled > 0) {
      checksum.update(chunk, 0, filled);
      length += filled;
      sendAll(Buffer.of(chunk).slice(0, filled), CHUNK);
      filled = 0;
    }
  }

  private void sendAll(Buffer bytes, int tag) {
    List<Request> sends = new ArrayList<>();
    for (int receiver : receivers) {
      sends.add(team.postSend(bytes, receiver, tag));
    }
    Request.awaitAll(sends);
  }

  /** Sends no end: a saver that throws closes its stream too. */
  @Override
  public void close() {
    closed = true;
  }
}
