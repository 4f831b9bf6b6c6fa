import org.jspecify.annotations.NullMarked;

/** Training that outlives a failed member. */
@NullMarked
@SuppressWarnings("module") // The tools are built after this module.
module dev.ucc.managed {
  requires static org.jspecify;
  requires transitive dev.ucc;
  requires jdk.unsupported;

  exports dev.ucc.managed;
  exports dev.ucc.managed.lighthouse to
      dev.ucc.tools;
  exports dev.ucc.managed.protocol to
      dev.ucc.tools;
}
