package dev.ucc.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** A socket of the JDK's, in a selector. */
record NioEndpoint(SelectionKey key) implements Endpoint {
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

  static NioEndpoint dial(InetSocketAddress given, Selector selector) throws IOException {
    // A name may come into being later, as a pod's does.
    InetSocketAddress address =
        given.isUnresolved()
            ? new InetSocketAddress(given.getHostString(), given.getPort())
            : given;
    if (address.isUnresolved()) {
      throw new IOException("the host name is unknown");
    }
    NioEndpoint endpoint = of(SocketChannel.open(), selector);
    try {
      endpoint.socket().connect(address);
      return endpoint;
    } catch (IOException e) {
      endpoint.close();
      throw e;
    }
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
  public int receive(byte[] bytes, int offset) throws IOException {
    return socket().read(ByteBuffer.wrap(bytes).position(offset));
  }

  @Override
  public int send(byte[] bytes) throws IOException {
    return socket().write(ByteBuffer.wrap(bytes));
  }

  @Override
  public void close() {
    Quietly.close(socket());
  }
}
