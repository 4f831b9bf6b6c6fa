import org.jspecify.annotations.NullMarked;

/** The transport {@code tcp}, which links any two ranks that can reach each other. */
@NullMarked
@SuppressWarnings("module") // Netty's names for its native modules end in digits.
module dev.ucc.tl.tcp {
  requires static org.jspecify;
  requires dev.ucc;
  requires io.netty.common;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.netty.transport.unix.common;
  requires jdk.net;

  // These hold only a library each, which Netty finds only if its module is resolved.
  requires io.netty.transport.epoll.linux.aarch_64;
  requires io.netty.transport.epoll.linux.x86_64;

  provides dev.ucc.spi.Transport with
      dev.ucc.tl.tcp.TcpTransport;
}
