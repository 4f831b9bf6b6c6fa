package dev.ucc.core.call;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import java.util.Locale;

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
@SuppressWarnings("EnumOrdinal") // Both enums say that their order is part of the protocol.
public final class Signature {
  /** The code of every user's type or operator. */
  private static final int USERS = 0xFFF;

  private static final int NO_OP = 0xFFE;
  private static final Object[] KINDS = CollectiveKind.all().toArray();
  private static final Object[] TYPES = DataType.builtIn().toArray();
  private static final Object[] OPS = ReduceOp.builtIn().toArray();
  private static final Object[] MEMORY_TYPES = MemoryType.all().toArray();
  private static final Form[] FORMS = Form.values();

  private Signature() {}

  static Form form(CollectiveKind kind) {
    return FORMS[code(KINDS, kind)];
  }

  static int typeCode(DataType type) {
    return code(TYPES, type);
  }

  static int opCode(ReduceOp op) {
    return code(OPS, op);
  }

  @SuppressWarnings("ReferenceEquality") // The constants are the only objects of their names.
  private static int code(Object[] constants, Object value) {
    for (int i = 0; i < constants.length; i++) {
      if (constants[i] == value) {
        return i;
      }
    }
    return USERS;
  }

  static long withRoot(long word1, int root) {
    return (long) root << 40 | word1;
  }

  /** Returns word 1 without the root. */
  static long word1(Form form, Purpose purpose, MemoryType memory, int typeCode, int opCode) {
    return (long) form.ordinal() << 32
        | (long) purpose.ordinal() << 28
        | (long) code(MEMORY_TYPES, memory) << 24
        | (long) typeCode << 12
        | (form.reduces ? opCode : NO_OP);
  }

  /** Returns word 1 without the root, on which selection does not depend. */
  public static long withoutRoot(long word1) {
    return word1 & ((1L << 40) - 1);
  }

  /** Returns word 0 of the call that follows the one with the given word 0, which starts as 0. */
  public static long next(long word0, long word1, long word2, long detail) {
    long digest = mix(mix(word0 ^ word1) + word2 + Long.rotateLeft(detail, 32));
    return (digest & 0xFFFF_FFFF_0000_0000L) | ((word0 + 1) & 0xFFFF_FFFFL);
  }

  /** Spreads every bit of a value over all of the result, one to one. */
  public static long mix(long value) {
    long product = (value ^ (value >>> 31)) * 0x9E37_79B9_7F4A_7C15L;
    return (product ^ (product >>> 29)) * 0xD6E8_FEB8_6659_FD93L;
  }

  /** Returns whether word 1 names a user's type or operator, which only its rank can describe. */
  public static boolean namesUsers(long word1) {
    return (word1 & USERS) == USERS || (word1 >>> 12 & USERS) == USERS;
  }

  /** Returns the name that a user knows the call by. */
  public static String name(long word1) {
    Purpose purpose = Purpose.values()[(int) (word1 >>> 28 & 3)];
    return switch (purpose) {
      case USER -> word(KINDS, word1 >>> 32 & 0xFF, "an unknown collective");
      case CREATE -> "team creation";
      case ALLOCATE, SPLIT -> purpose.name().toLowerCase(Locale.ROOT);
    };
  }

  /** Describes a call, such as {@code reduce of 8 float32 with sum, root 0}. */
  public static String describe(long word1, long word2, String usersType, String usersOp) {
    int kind = (int) (word1 >>> 32 & 0xFF);
    StringBuilder text = new StringBuilder(name(word1));
    if (kind >= FORMS.length || (word1 >>> 28 & 3) != Purpose.USER.ordinal()) {
      return text.toString();
    }
    Form form = FORMS[kind];
    if (form.source != Form.Side.NONE) {
      text.append(" of ").append(form.privateCounts ? "" : word2 + " ");
      text.append(word(TYPES, word1 >>> 12 & USERS, usersType));
      text.append(form.source.isEven() || form.destination.isEven() ? " a rank" : "");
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
