package dev.ucc.core.message;

import dev.ucc.DataType;
import dev.ucc.Status;
import dev.ucc.Team;

/**
 * A message as a user sees it.
 *
 * @param type from {@link #code}: the sender's type, or the buffer's once it is received
 */
record MessageStatus(int source, int tag, long type, long bytes) implements Status {
  private static final long ANY_TYPE = code(DataType.INT8);

  static final MessageStatus NOBODY = new MessageStatus(Team.NO_RANK, Team.ANY_TAG, ANY_TYPE, 0);

  /** Returns a type's hash in the upper half, and an element's bytes in the lower. */
  static long code(DataType type) {
    return (long) type.hashCode() << 32 | type.byteSize();
  }

  /** Returns whether so many bytes of one type can be taken as elements of another. */
  static boolean fits(long sent, long bytes, long wanted) {
    return sent == wanted
        || bytes == 0
        || wanted == ANY_TYPE
        || (sent == ANY_TYPE && bytes % (int) wanted == 0);
  }

  @Override
  public long count() {
    return bytes / (int) type;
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
