import org.jspecify.annotations.NullMarked;

/** Training that outlives a failed member. */
@NullMarked
module dev.ucc.managed {
  requires static org.jspecify;
  requires transitive dev.ucc;

  exports dev.ucc.managed;
}
