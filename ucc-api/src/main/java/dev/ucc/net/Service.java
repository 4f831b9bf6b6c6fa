package dev.ucc.net;

/** What a listener serves. Each handshake message says which, so none is taken for another. */
public enum Service {
  STORE(1, "store"),
  LIGHTHOUSE(2, "lighthouse"),

  /** Links between ranks, whose listener is up before its address is known. */
  LINK(3, "rank");

  final byte code;
  private final String noun;

  Service(int code, String noun) {
    this.code = (byte) code;
    this.noun = noun;
  }

  @Override
  public String toString() {
    return noun;
  }
}
