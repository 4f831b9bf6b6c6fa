import org.jspecify.annotations.NullMarked;

/** The transport {@code nccl}, and what else programs with CUDA buffers need. */
@NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // JCuda is a plain jar.
module dev.ucc.tl.nccl {
  requires static org.jspecify;
  requires transitive dev.ucc;
  requires transitive jcuda;

  exports dev.ucc.cuda;

  provides dev.ucc.spi.Transport with
      dev.ucc.tl.nccl.NcclTransport;
}
