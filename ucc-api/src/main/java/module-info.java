import org.jspecify.annotations.NullMarked;

/** Collective communication for the JVM: the API, the transport SPI and the core between them. */
@NullMarked
@SuppressWarnings("module") // The modules named below are built after this one.
module dev.ucc {
  requires static jdk.incubator.vector;
  requires static jdk.jfr;
  requires static jdk.management;
  requires static org.jspecify;
  requires jdk.net;

  exports dev.ucc;
  exports dev.ucc.spi;
  exports dev.ucc.bootstrap to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.net to
      dev.ucc.managed,
      dev.ucc.tl.tcp,
      dev.ucc.tools;
  exports dev.ucc.config to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.core.context to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.bootstrap.launcher to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.core.selection to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.monitor to
      dev.ucc.managed,
      dev.ucc.tools;
  exports dev.ucc.digest to
      dev.ucc.managed;
  exports dev.ucc.jit to
      dev.ucc.mpi,
      dev.ucc.mpi.core,
      dev.ucc.tl.shm,
      dev.ucc.tl.tcp;

  uses dev.ucc.spi.Transport;
}
