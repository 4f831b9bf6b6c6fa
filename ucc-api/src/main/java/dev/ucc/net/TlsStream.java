package dev.ucc.net;

import dev.ucc.jit.SegmentCopy;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/**
 * A TLS session over a socket that never blocks. One thread at a time may call it.
 *
 * <p>A record cannot be taken back, so what the socket leaves of one waits here for {@link #flush}.
 * The buffers are arrays, since the JDK's fastest AES-GCM works on nothing else. They start with
 * room for one record, and grow only on a connection that moves long data.
 *
 * <p>No closing alert is sent. Every protocol above has lengths and its own goodbye, and so notices
 * a stream that was cut short.
 */
public final class TlsStream {
  /** The most plain bytes in a record, less the 17 by which the JDK may have to extend it. */
  private static final int RECORD_BYTES = (1 << 14) - 17;

  /** How many records go to the socket, or come from it, in one system call. */
  private static final int BATCH_RECORDS = 8;

  /** The exporter that RFC 9266 defines for binding a proof to a session. */
  private static final String BINDING_LABEL = "EXPORTER-Channel-Binding";

  private static final int BINDING_BYTES = 32;

  private final SSLEngine engine;
  private final BareSocket socket;
  private final int packetBytes;
  private final ByteBuffer plainOut = ByteBuffer.allocate(RECORD_BYTES);
  private final MemorySegment plainOutBytes = MemorySegment.ofArray(plainOut.array());

  // Between calls, each of these three holds its waiting bytes from position to limit.
  private final ByteBuffer plainIn;
  private ByteBuffer received;
  private ByteBuffer unsent;

  private final MemorySegment plainInBytes;

  /** Whether {@link #received} holds less than a record. */
  private boolean starved = true;

  private boolean established;
  private boolean ended;

  TlsStream(SSLEngine engine, BareSocket socket) {
    this.engine = engine;
    this.socket = socket;
    packetBytes = engine.getSession().getPacketBufferSize();
    plainIn = ByteBuffer.allocate(packetBytes).limit(0);
    plainInBytes = MemorySegment.ofArray(plainIn.array());
    received = ByteBuffer.allocate(packetBytes).limit(0);
    unsent = ByteBuffer.allocate(packetBytes).limit(0);
  }

  /** Takes the next steps of TLS's own handshake, and returns whether that is complete. */
  boolean establish() throws IOException {
    try {
      established = shakeHands();
      return established;
    } catch (RuntimeException e) {
      // A provider that the JVM's security settings have crippled must not end a server's thread.
      throw new SSLException("TLS failed: " + e);
    }
  }

  private boolean shakeHands() throws IOException {
    while (answer(engine.getHandshakeStatus()) == HandshakeStatus.NEED_UNWRAP) {
      if (starved && !fill()) {
        if (ended) {
          throw new EOFException("it closed the connection during the handshake");
        }
        return false;
      }
      decrypt();
    }
    return true;
  }

  /** Returns a value that both ends of this session have, and no other session. */
  byte[] binding() throws IOException {
    return ((ExtendedSSLSession) engine.getSession())
        .exportKeyingMaterialData(BINDING_LABEL, new byte[0], BINDING_BYTES);
  }

  /** Does what {@link dev.ucc.spi.Link#write} says. */
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    if (!flush()) {
      return 0;
    }
    int headerBytes = (int) header.byteSize();
    SegmentCopy.copy(header, 0, plainOutBytes, 0, headerBytes);
    int done = 0;
    int records = 0;
    do {
      int start = records == 0 ? headerBytes : 0;
      int piece = Math.min(length - done, RECORD_BYTES - start);
      try {
        SegmentCopy.copy(body, offset + done, plainOutBytes, start, piece);
      } catch (IllegalStateException arenaClosed) {
        if (records == 0) {
          throw arenaClosed;
        }
        break; // The caller must learn what has gone. Its next call throws.
      }
      plainOut.clear().limit(start + piece);
      while (plainOut.hasRemaining()) {
        encrypt(plainOut);
      }
      done += piece;
    } while (done < length && (++records % BATCH_RECORDS != 0 || flush()));
    var _ = flush();
    return headerBytes + done;
  }

  /** Gives the socket what it takes of the waiting records, and returns whether none is left. */
  public boolean flush() throws IOException {
    if (unsent.hasRemaining()) {
      var _ = socket.send(unsent);
    }
    return !unsent.hasRemaining();
  }

  /** Does what {@link dev.ucc.spi.Link#read} says. */
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    int done = 0;
    while (done < length) {
      if (plainIn.hasRemaining()) {
        int piece = Math.min(length - done, plainIn.remaining());
        try {
          SegmentCopy.copy(plainInBytes, plainIn.position(), destination, offset + done, piece);
        } catch (IllegalStateException arenaClosed) {
          if (done == 0) {
            throw arenaClosed;
          }
          break;
        }
        plainIn.position(plainIn.position() + piece);
        done += piece;
      } else if (!starved || (done == 0 && fill())) {
        decrypt();
      } else {
        break;
      }
    }
    return done == 0 && ended ? -1 : done;
  }

  /** Returns whether a read may give bytes that have already left the socket. */
  public boolean hasInput() {
    return plainIn.hasRemaining() || !starved;
  }

  /** Reads the socket once, and returns whether that gave anything. */
  private boolean fill() throws IOException {
    boolean wasFull = received.limit() == received.capacity();
    if (wasFull && received.capacity() < BATCH_RECORDS * packetBytes) {
      received = ByteBuffer.allocate(BATCH_RECORDS * packetBytes).put(received);
    } else {
      received.compact();
    }
    int count;
    try {
      count = socket.receive(received);
    } finally {
      received.flip();
    }
    ended = count < 0;
    starved = count <= 0;
    return count > 0;
  }

  private void decrypt() throws IOException {
    SSLEngineResult result;
    try {
      result = engine.unwrap(received, plainIn.clear());
    } catch (SSLException e) {
      plainIn.clear();
      if (!established) {
        throw e;
      }
      String problem =
          "its encrypted data was damaged or altered on the way (" + e.getMessage() + ")";
      // The other end sees only a closed connection, and its account may reach the job first.
      System.getLogger("dev.ucc")
          .log(System.Logger.Level.WARNING, "dropping a connection: " + problem);
      throw new SSLException(problem);
    } finally {
      plainIn.flip();
    }
    starved = result.getStatus() == Status.BUFFER_UNDERFLOW || !received.hasRemaining();
    if (result.getStatus() != Status.BUFFER_UNDERFLOW) {
      check(result);
    }
    if (result.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
      var _ = answer(result.getHandshakeStatus());
    }
  }

  /** Does what the engine asks for, in its handshake or when it renews a key, short of reading. */
  private HandshakeStatus answer(HandshakeStatus first) throws IOException {
    HandshakeStatus status = first;
    while (status == HandshakeStatus.NEED_TASK || status == HandshakeStatus.NEED_WRAP) {
      if (status == HandshakeStatus.NEED_TASK) {
        engine.getDelegatedTask().run();
      } else {
        encrypt(plainOut.limit(0));
      }
      status = engine.getHandshakeStatus();
    }
    var _ = flush();
    return status;
  }

  private void encrypt(ByteBuffer plain) throws IOException {
    if (!unsent.hasRemaining()) {
      unsent.limit(0);
    }
    if (unsent.capacity() - unsent.limit() < packetBytes) {
      unsent =
          ByteBuffer.allocate(unsent.remaining() + BATCH_RECORDS * packetBytes).put(unsent).flip();
    }
    int start = unsent.position();
    unsent.position(unsent.limit()).limit(unsent.capacity());
    try {
      check(engine.wrap(plain, unsent));
    } finally {
      unsent.flip().position(start);
    }
  }

  private static void check(SSLEngineResult result) throws SSLException {
    if (result.getStatus() != Status.OK) {
      throw new SSLException("its encrypted session has ended (" + result.getStatus() + ")");
    }
  }
}
