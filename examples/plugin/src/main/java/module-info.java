import org.jspecify.annotations.NullMarked;

/** An example transport, {@code uds}: links over Unix domain sockets. */
@NullMarked
module com.example.uds {
  requires dev.ucc;
  requires static org.jspecify;

  provides dev.ucc.spi.Transport with
      com.example.uds.UdsTransport;
}
