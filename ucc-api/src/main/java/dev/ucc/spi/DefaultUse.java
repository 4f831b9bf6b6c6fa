package dev.ucc.spi;

/** Where the core may choose a transport that {@code UCC_TLS} allows but does not name. */
public enum DefaultUse {
  /** Wherever it works. */
  EVERYWHERE,

  /** Between hosts only, as suits a network adapter. */
  BETWEEN_HOSTS,

  /** Nowhere, as suits one whose hardware this host lacks. */
  NOWHERE
}
