package dev.ucc.digest;

/** The hash behind teams' ids and calls' signatures. */
public final class Digests {
  private Digests() {}

  /** Spreads every bit of a value over all of the result, one to one. */
  public static long mix(long value) {
    long product = (value ^ (value >>> 31)) * 0x9E37_79B9_7F4A_7C15L;
    return (product ^ (product >>> 29)) * 0xD6E8_FEB8_6659_FD93L;
  }

  /**
   * Continues a digest with a text. Unlike {@code hashCode}, it has no families of equal values.
   */
  public static long mix(long digest, String text) {
    long result = mix(digest + text.length());
    for (int i = 0; i < text.length(); i++) {
      result = mix(result + text.charAt(i) + 1);
    }
    return result;
  }
}
