package dev.ucc.tl.tcp;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.SelectStrategy;
import io.netty.channel.nio.NioIoEvent;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.nio.NioIoOps;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's channels under Netty's NIO handler, which need no JVM flag. They are non-blocking
 * before their first use, so an interrupt never closes one.
 */
final class NioLoop extends EventLoop {
  /**
   * Polls by a select with no delay. Netty's shortcut for polling would repeat the last wake-up, at
   * two system calls a time, until the next sleep.
   */
  private static final SelectStrategy ALWAYS_SELECT = (_, _) -> SelectStrategy.SELECT;

  NioLoop(AtomicBoolean woken) {
    super(
        NioIoHandler.newFactory(SelectorProvider.provider(), () -> ALWAYS_SELECT),
        woken,
        TimeUnit.MILLISECONDS.toNanos(1));
  }

  @Override
  Connection dial(InetSocketAddress address) throws IOException {
    SocketChannel channel = SocketChannel.open();
    Connection connection = adopt(channel);
    try {
      connection.watch.writable = channel.connect(address);
      return connection;
    } catch (IOException | UnsupportedAddressTypeException e) {
      connection.close();
      throw explain(e);
    }
  }

  @Override
  ListeningSocket listen(InetSocketAddress address) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open();
    var watch = new NioWatch(channel);
    try {
      channel.configureBlocking(false);
      channel.bind(address, BACKLOG);
      return new ListeningSocket(watch, (InetSocketAddress) channel.getLocalAddress()) {
        @Override
        @Nullable Connection next() throws IOException {
          SocketChannel accepted = channel.accept();
          return accepted == null ? null : adopt(accepted);
        }
      };
    } catch (IOException | UnsupportedAddressTypeException e) {
      watch.close();
      throw explain(e);
    }
  }

  private static IOException explain(Exception error) {
    return error instanceof IOException io ? io : new IOException("this JVM has no IPv6");
  }

  private Connection adopt(SocketChannel channel) throws IOException {
    var watch = new NioWatch(channel);
    try {
      channel.configureBlocking(false);
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
      if (channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
        channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, Connection.KEEP_ALIVE_IDLE_SECONDS);
        channel.setOption(
            ExtendedSocketOptions.TCP_KEEPINTERVAL, Connection.KEEP_ALIVE_INTERVAL_SECONDS);
        channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, Connection.KEEP_ALIVE_PROBES);
      }
      return new NioConnection(channel, watch, staging);
    } catch (IOException e) {
      watch.close();
      throw e;
    }
  }

  private static final class NioConnection extends Connection {
    private final SocketChannel channel;

    NioConnection(SocketChannel channel, SocketEvents watch, CopyBuffer staging) {
      super(watch, staging);
      this.channel = channel;
    }

    @Override
    boolean finishConnect() throws IOException {
      return channel.finishConnect();
    }

    @Override
    int sendStaged(int bytes) throws IOException {
      return channel.write(staging.buffer.clear().limit(bytes));
    }

    @Override
    int receiveStaged(int maxBytes) throws IOException {
      return channel.read(staging.buffer.clear().limit(maxBytes));
    }
  }

  private final class NioWatch extends SocketEvents implements NioIoHandle {
    private final SelectableChannel channel;
    private @Nullable IoRegistration registration;

    NioWatch(SelectableChannel channel) {
      this.channel = channel;
    }

    @Override
    void want(boolean read, boolean write) throws IOException {
      if (registration == null) {
        registration = register(this);
      }
      int readOp = channel instanceof SocketChannel ? OP_READ : OP_ACCEPT;
      int writeOp =
          channel instanceof SocketChannel socket && socket.isConnected() ? OP_WRITE : OP_CONNECT;
      registration.submit(NioIoOps.valueOf((read ? readOp : 0) | (write ? writeOp : 0)));
    }

    @Override
    public SelectableChannel selectableChannel() {
      return channel;
    }

    @Override
    public void handle(IoRegistration source, IoEvent event) {
      int ready = ((NioIoEvent) event).ops().value();
      signal(this, (ready & (OP_READ | OP_ACCEPT)) != 0, (ready & (OP_WRITE | OP_CONNECT)) != 0);
    }

    /** The JDK lets go of a watched socket only at the loop's next turn. */
    @Override
    public void close() {
      if (registration != null) {
        registration.cancel();
      }
      try {
        channel.close();
      } catch (IOException _) {
        // The descriptor is released all the same.
      }
    }
  }
}
