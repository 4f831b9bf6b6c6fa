package dev.ucc.tl.tcp;

import static io.netty.channel.epoll.EpollIoOps.EPOLLIN;
import static io.netty.channel.epoll.EpollIoOps.EPOLLOUT;

import io.netty.channel.ChannelException;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.epoll.LinuxSocket;
import io.netty.channel.unix.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Netty's native sockets under its epoll handler. They need native access. */
final class EpollLoop extends EventLoop {
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_KEEPIDLE = 4;
  private static final int TCP_KEEPINTVL = 5;
  private static final int TCP_KEEPCNT = 6;

  /** Asks Netty for an event array that grows, so that one poll can report every link. */
  private static final int ANY_NUMBER_OF_EVENTS = 0;

  private final EpollIoOps readAndWrite = EPOLLIN.with(EPOLLOUT);

  /** Where Netty writes a peer's address: length, IPv6 address, scope and port. */
  private final byte[] acceptedAddress = new byte[1 + 16 + 4 + 4];

  private EpollLoop(AtomicBoolean woken) {
    super(
        EpollIoHandler.newFactory(ANY_NUMBER_OF_EVENTS, DefaultSelectStrategyFactory.INSTANCE),
        woken,
        1);
  }

  /** Returns the supertype, so that a caller can be verified without Netty's epoll classes. */
  static EventLoop open(AtomicBoolean woken, long copiedLongBytes) {
    EventLoop loop = new EpollLoop(woken);
    loop.staging.longBytesLeft = copiedLongBytes;
    return loop;
  }

  @Override
  Connection dial(InetSocketAddress address) throws IOException {
    LinuxSocket socket = newSocket(address);
    Connection connection = adopt(socket);
    try {
      connection.watch.writable = socket.connect(address);
      return connection;
    } catch (IOException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  ListeningSocket listen(InetSocketAddress address) throws IOException {
    LinuxSocket socket = newSocket(address);
    var watch = new EpollWatch(socket);
    try {
      // Connections of an earlier job may linger on the port. Both jobs need this option.
      socket.setReuseAddress(true);
      socket.bind(address);
      socket.listen(BACKLOG);
    } catch (IOException | ChannelException e) {
      watch.close();
      throw new IOException(e);
    }
    int port = socket.localAddress().getPort();
    return new ListeningSocket(watch, new InetSocketAddress(address.getAddress(), port)) {
      @Override
      @Nullable Connection next() throws IOException {
        int fd = socket.accept(acceptedAddress);
        return fd < 0 ? null : adopt(LinuxSocket.newSocket(fd));
      }
    };
  }

  private static LinuxSocket newSocket(InetSocketAddress address) throws IOException {
    try {
      return LinuxSocket.newSocketStream(address.getAddress() instanceof Inet6Address);
    } catch (ChannelException e) {
      throw new IOException(e);
    }
  }

  private Connection adopt(LinuxSocket socket) throws IOException {
    var watch = new EpollWatch(socket);
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.setIntOpt(IPPROTO_TCP, TCP_KEEPIDLE, Connection.KEEP_ALIVE_IDLE_SECONDS);
      socket.setIntOpt(IPPROTO_TCP, TCP_KEEPINTVL, Connection.KEEP_ALIVE_INTERVAL_SECONDS);
      socket.setIntOpt(IPPROTO_TCP, TCP_KEEPCNT, Connection.KEEP_ALIVE_PROBES);
      return new EpollConnection(socket, watch, staging);
    } catch (IOException | ChannelException e) {
      watch.close();
      throw new IOException(e);
    }
  }

  private final class EpollWatch extends SocketEvents implements EpollIoHandle {
    private final LinuxSocket socket;
    private @Nullable IoRegistration registration;

    EpollWatch(LinuxSocket socket) {
      this.socket = socket;
    }

    @Override
    void want(boolean read, boolean write) throws IOException {
      if (!read && !write) {
        // Epoll reports a hang-up whatever it is asked for, so only leaving the set is quiet.
        cancel();
        return;
      }
      if (registration == null) {
        registration = register(this);
      }
      try {
        registration.submit(read && write ? readAndWrite : read ? EPOLLIN : EPOLLOUT);
      } catch (UncheckedIOException e) {
        throw new IOException(e);
      }
    }

    @Override
    public FileDescriptor fd() {
      return socket;
    }

    @Override
    public void handle(IoRegistration source, IoEvent event) {
      int ready = ((EpollIoEvent) event).ops().value();
      signal(this, ready != EPOLLOUT.value(), ready != EPOLLIN.value());
    }

    @Override
    public void close() {
      cancel();
      try {
        socket.close();
      } catch (IOException _) {
        // The descriptor is released all the same.
      }
    }

    private void cancel() {
      if (registration != null) {
        registration.cancel();
        registration = null;
      }
    }
  }
}
