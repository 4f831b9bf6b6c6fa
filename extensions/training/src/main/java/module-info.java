import org.jspecify.annotations.NullMarked;

/** Data-parallel training for any framework. */
@NullMarked
module dev.ucc.training {
  requires static org.jspecify;
  requires transitive dev.ucc.managed;

  exports dev.ucc.training;
}
