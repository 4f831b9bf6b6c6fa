package dev.ucc.core.message;

/**
 * The start of every frame on a link: six words, or seven for an ADDRESS, in the machine's byte
 * order, like the payload.
 *
 * <pre>
 * word  EAGER    OFFER     ADDRESS   GRANT          DATA             ACK          CREDIT
 *  0    bits 0-2: the kind; 3: 1 for a collective; 4-31: bytes of body; 32-63, the argument:
 *       credit   own slot  own slot  credit         credit           credit       credit
 *  1    the team's id
 *  2    label 0  label 0   label 0   sender's slot  receiver's slot  peer's slot
 *  3    label 1  label 1   label 1   own slot                        own slot
 *  4    label 2  label 2   label 2   bytes granted
 *  5    length   length    length    bytes wanted                    bytes read
 *  6                       address
 * </pre>
 *
 * <p>A GRANT of {@link DirectMessages} has minus a tag for the bytes granted. {@link Channel} says
 * what the kinds mean, and {@link Envelope} what the labels hold. The words lie in an array, since
 * each access to a segment is slow until it is compiled.
 */
final class FrameHeader {
  static final int WORDS = 6;
  static final int BYTES = WORDS * Long.BYTES;

  /** A body may be this long on any link, even if it takes several writes. */
  static final int MIN_BODY_LIMIT = 64 << 10;

  static final int MAX_BODY_BYTES = 4 << 20;

  static final int EAGER = 0;
  static final int OFFER = 1;
  static final int ADDRESS = 2;
  static final int GRANT = 3;
  static final int DATA = 4;
  static final int ACK = 5;
  static final int CREDIT = 6;

  /** The sender has closed its context, and this is its last frame. */
  static final int GOODBYE = 7;

  private static final int KIND_MASK = 7;

  /** Is added to the kind on the channels of collectives. */
  static final int COLLECTIVE = 8;

  static final int TEAM = 1;
  static final int FIRST = 2;
  static final int SECOND = 3;
  static final int THIRD = 4;
  static final int LENGTH = 5;
  static final int ADDRESS_WORD = 6;

  private FrameHeader() {}

  /** Returns word 0. */
  static long lead(int kind, int bodyBytes, int argument) {
    return (long) argument << 32 | (long) bodyBytes << 4 | kind;
  }

  static int kind(long lead) {
    return (int) lead & KIND_MASK;
  }

  static int bodyBytes(long lead) {
    return (int) lead >>> 4;
  }

  static int argument(long lead) {
    return (int) (lead >>> 32);
  }
}
