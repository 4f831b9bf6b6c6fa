import org.jspecify.annotations.NullMarked;

/** The transport {@code tcp}, which links any two ranks that can reach each other. */
@NullMarked
module dev.ucc.tl.tcp {
  requires static org.jspecify;
  requires dev.ucc;
  requires jdk.net;

  // The build moves these into this module, where they need the two below.
  requires static io.netty.common;
  requires static io.netty.transport;
  requires static io.netty.transport.classes.epoll;
  requires static io.netty.transport.unix.common;
  requires java.logging;
  requires jdk.unsupported;

  provides dev.ucc.spi.Transport with
      dev.ucc.tl.tcp.TcpTransport;
}
