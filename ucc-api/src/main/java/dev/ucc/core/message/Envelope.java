package dev.ucc.core.message;

import dev.ucc.DataType;
import dev.ucc.Status;
import dev.ucc.Team;

/**
 * What is known of a message without its data.
 *
 * @param type the sender's type: a hash in the upper half, and an element's bytes in the lower
 */
record Envelope(int source, int tag, long type, long bytes) implements Status {
  static final Envelope NOBODY = new Envelope(Team.NO_RANK, Team.ANY_TAG, code(DataType.INT8), 0);

  static long code(DataType type) {
    return (long) type.hashCode() << 32 | type.byteSize();
  }

  @Override
  public long count() {
    return bytes / (int) type;
  }

  boolean matches(int wantedSource, int wantedTag) {
    return (wantedSource == Team.ANY_SOURCE || wantedSource == source)
        && (wantedTag == Team.ANY_TAG || wantedTag == tag);
  }

  /** Returns whether the message can be taken as elements of a type. */
  boolean fits(DataType wanted) {
    return type == code(wanted)
        || bytes == 0
        || wanted.equals(DataType.INT8)
        || (type == code(DataType.INT8) && bytes % wanted.byteSize() == 0);
  }

  Envelope as(DataType wanted) {
    return new Envelope(source, tag, code(wanted), bytes);
  }

  @Override
  public String toString() {
    String name =
        DataType.builtIn().stream()
            .filter(each -> code(each) == type)
            .map(DataType::name)
            .findFirst()
            .orElse("elements of a user's type");
    return count() + " " + name + " from rank " + source + " with tag " + tag;
  }
}
