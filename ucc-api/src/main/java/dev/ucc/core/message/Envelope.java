package dev.ucc.core.message;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a message without its data.
 *
 * <p>A user's message has its tag in label 0 and its type in label 1, and its length is its own. A
 * collective's has the call's signature as labels, and the length of the block that it is a piece
 * of.
 */
public sealed class Envelope permits Packet {
  /** As {@link #offer}: all of the message came with the envelope. */
  static final int EAGER = -1;

  /** The channel that it came over, or null if this rank sent it. */
  @Nullable Channel channel;

  /** The sender's rank in the world. */
  int source;

  /** The sender's slot, if the rest of the message waits there for a grant. */
  int offer;

  /** How many bytes came with the envelope. */
  long bodyBytes;

  /** For an offer, where the message lies in the sender's process, or 0 if that was not sent. */
  long address;

  long label0;
  long label1;
  long label2;
  long length;

  Envelope() {}

  final void copyFrom(Envelope other) {
    channel = other.channel;
    source = other.source;
    offer = other.offer;
    bodyBytes = other.bodyBytes;
    address = other.address;
    label0 = other.label0;
    label1 = other.label1;
    label2 = other.label2;
    length = other.length;
  }

  final int tag() {
    return (int) label0;
  }

  public final long label0() {
    return label0;
  }

  public final long label1() {
    return label1;
  }

  public final long label2() {
    return label2;
  }

  public final long length() {
    return length;
  }
}
