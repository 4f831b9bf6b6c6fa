package dev.ucc.spi;

/** The ports that a {@link ListenPolicy} allows, both ends included. */
record PortRange(int first, int last) {
  /** Port 0 lets the system choose. */
  static final PortRange ANY = new PortRange(0, 0);

  private static final int MAX_PORT = 65_535;

  static PortRange parse(String value) {
    String text = value.strip();
    if (text.isEmpty() || text.equalsIgnoreCase("any")) {
      return ANY;
    }
    if (text.matches("\\d{1,5}( *- *\\d{1,5})?")) {
      String[] ends = text.split(" *- *", -1);
      int first = Integer.parseInt(ends[0]);
      int last = Integer.parseInt(ends[ends.length - 1]);
      if (first >= 1 && first <= last && last <= MAX_PORT) {
        return new PortRange(first, last);
      }
    }
    throw new IllegalArgumentException(
        "expected any, a port, or a rising range such as 50000-50099, with ports from 1 to 65535");
  }

  int count() {
    return last - first + 1;
  }

  @Override
  public String toString() {
    return first == 0 ? "any" : first + "-" + last;
  }
}
