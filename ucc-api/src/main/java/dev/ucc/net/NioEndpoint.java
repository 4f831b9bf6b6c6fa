package dev.ucc.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A socket of the JDK's, in a selector. */
final class NioEndpoint implements Endpoint {
  private final SelectionKey key;
  private @Nullable TlsStream tls;

  private NioEndpoint(SelectionKey key) {
    this.key = key;
  }

  /** Takes over a socket, and closes it if that fails. */
  static NioEndpoint of(SocketChannel socket, Selector selector) throws IOException {
    try {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
      socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
      return new NioEndpoint(socket.configureBlocking(false).register(selector, 0));
    } catch (IOException e) {
      Quietly.close(socket);
      throw e;
    }
  }

  static NioEndpoint dial(InetSocketAddress address, Selector selector) throws IOException {
    NioEndpoint endpoint = of(SocketChannel.open(), selector);
    try {
      endpoint.socket().connect(address);
      return endpoint;
    } catch (IOException e) {
      endpoint.close();
      throw e;
    }
  }

  SelectionKey key() {
    return key;
  }

  @Nullable TlsStream tls() {
    return tls;
  }

  SocketChannel socket() {
    return (SocketChannel) key.channel();
  }

  @Override
  public void await(Interest interest) {
    key.interestOps(
        interest == Interest.CONNECT
            ? SelectionKey.OP_CONNECT
            : interest == Interest.READ ? SelectionKey.OP_READ : 0);
  }

  @Override
  public boolean isConnected() throws IOException {
    return socket().finishConnect();
  }

  @Override
  public int receive(ByteBuffer bytes) throws IOException {
    return socket().read(bytes);
  }

  @Override
  public int send(ByteBuffer bytes) throws IOException {
    return socket().write(bytes);
  }

  @Override
  public void encryptWith(TlsStream session) {
    tls = session;
  }

  @Override
  public void close() {
    Quietly.close(socket());
  }
}
