import org.jspecify.annotations.NullMarked;

/** The transport {@code ucx}: tagged messages through UCX, for RDMA networks. */
@NullMarked
module dev.ucc.tl.ucx {
  requires dev.ucc;
  requires static org.jspecify;

  provides dev.ucc.spi.Transport with
      dev.ucc.tl.ucx.UcxTransport;
}
