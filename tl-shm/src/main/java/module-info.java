import org.jspecify.annotations.NullMarked;

/** The transport {@code shm}: collectives and links through mapped files, on one host. */
@NullMarked
module dev.ucc.tl.shm {
  requires dev.ucc;
  requires static org.jspecify;

  provides dev.ucc.spi.Transport with
      dev.ucc.tl.shm.ShmTransport;
}
