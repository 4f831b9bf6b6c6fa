package dev.ucc.core.collective;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The three words that go with every slot and frame of a call.
 *
 * <pre>
 * word 0  bits 63-32: a digest of this call and all before it; 31-0: the call's number
 * word 1  bits 63-40: root; 39-32: collective; 31-28: purpose; 27-24: memory type;
 *         23-12: data type; 11-0: operator
 * word 2  the count that all ranks know
 * </pre>
 *
 * <p>Only the digest covers the name of a user's type or operator, and variable counts one by one.
 * Because it covers the past, a rank that read nothing of a mismatched call learns in its next.
 */
@SuppressWarnings("EnumOrdinal") // Purpose says that its order is part of the protocol.
final class Signature {
  /** The code of every user's type or operator. */
  private static final int USERS = 0xFFF;

  private static final int NO_OP = 0xFFE;
  private static final Object[] KINDS = CollectiveKind.all().toArray();
  private static final Object[] TYPES = DataType.builtIn().toArray();
  private static final Object[] OPS = ReduceOp.builtIn().toArray();
  private static final Object[] MEMORY_TYPES = MemoryType.all().toArray();
  private static final CollectiveForm[] FORMS = CollectiveForm.values();

  private Signature() {}

  static long word1(
      CollectiveKind kind,
      Purpose purpose,
      MemoryType memory,
      DataType type,
      @Nullable ReduceOp op,
      int root) {
    // A user's type or operator has the ordinal -1, and so all bits of its field.
    return (long) root << 40
        | (long) kind.ordinal() << 32
        | (long) purpose.ordinal() << 28
        | (long) memory.ordinal() << 24
        | (long) (type.ordinal() & USERS) << 12
        | (op == null ? NO_OP : op.ordinal() & USERS);
  }

  /** Returns whether word 1 names a user's type or operator, which only its rank can describe. */
  static boolean namesUsers(long word1) {
    return (word1 & USERS) == USERS || (word1 >>> 12 & USERS) == USERS;
  }

  /** Returns the name that a user knows the call by. */
  static String name(long word1) {
    Purpose purpose = Purpose.values()[(int) (word1 >>> 28 & 3)];
    return switch (purpose) {
      case USER -> word(KINDS, word1 >>> 32 & 0xFF, "an unknown collective");
      case CREATE -> "team creation";
      case ALLOCATE, SPLIT -> purpose.name().toLowerCase(Locale.ROOT);
    };
  }

  /** Describes a call from its words alone. */
  static String describe(long word1, long word2) {
    return describe(word1, word2, "elements of a user's type", "a user's operator");
  }

  /** Describes a call, such as {@code reduce of 8 float32 with sum, root 0}. */
  static String describe(long word1, long word2, String usersType, String usersOp) {
    int kind = (int) (word1 >>> 32 & 0xFF);
    StringBuilder text = new StringBuilder(name(word1));
    if (kind >= FORMS.length || (word1 >>> 28 & 3) != Purpose.USER.ordinal()) {
      return text.toString();
    }
    CollectiveForm form = FORMS[kind];
    if (form.source != CollectiveForm.Side.NONE) {
      text.append(" of ").append(form.privateCounts ? "" : word2 + " ");
      text.append(word(TYPES, word1 >>> 12 & USERS, usersType));
      text.append(form.even ? " a rank" : "");
    }
    text.append(form.reduces ? " with " + word(OPS, word1 & USERS, usersOp) : "");
    text.append(form.rooted ? ", root " + (word1 >>> 40) : "");
    if ((word1 >>> 24 & 15) != 0) {
      text.append(" in ").append(word(MEMORY_TYPES, word1 >>> 24 & 15, "other")).append(" memory");
    }
    return text.toString();
  }

  private static String word(Object[] constants, long code, String otherwise) {
    return code < constants.length ? constants[(int) code].toString() : otherwise;
  }
}
