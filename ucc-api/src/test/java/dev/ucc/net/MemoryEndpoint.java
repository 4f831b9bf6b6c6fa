package dev.ucc.net;

import java.nio.ByteBuffer;
import java.util.Random;

/** One end of a connection in memory, which moves at most a random number of bytes a call. */
final class MemoryEndpoint implements Endpoint {
  /** All that this end has sent. A test may change what is still unread. */
  final ByteBuffer sent = ByteBuffer.allocate(1 << 20).limit(0);

  TlsStream tls;
  Random pieces;
  private MemoryEndpoint peer;
  private boolean closed;

  /** Returns the other end. */
  MemoryEndpoint connect() {
    peer = new MemoryEndpoint();
    peer.peer = this;
    return peer;
  }

  private int piece(int most) {
    return pieces == null ? most : Math.min(most, pieces.nextInt(1 << pieces.nextInt(18)));
  }

  @Override
  public int receive(ByteBuffer bytes) {
    int count = piece(Math.min(bytes.remaining(), peer.sent.remaining()));
    bytes.put(peer.sent.array(), peer.sent.position(), count);
    peer.sent.position(peer.sent.position() + count);
    return count == 0 && peer.closed && !peer.sent.hasRemaining() ? -1 : count;
  }

  @Override
  public int send(ByteBuffer bytes) {
    int count = piece(bytes.remaining());
    bytes.get(sent.array(), sent.limit(), count);
    sent.limit(sent.limit() + count);
    return count;
  }

  @Override
  public void await(Interest interest) {}

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void encryptWith(TlsStream session) {
    tls = session;
  }

  @Override
  public void close() {
    closed = true;
  }
}
