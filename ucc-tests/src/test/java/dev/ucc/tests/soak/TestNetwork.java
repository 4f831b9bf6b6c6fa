package dev.ucc.tests.soak;

import java.util.Map;

/**
 * What stands for {@code tcp} in the soaks and the failure tests. {@code TEST_NETWORK} chooses it:
 * {@code tcp}, the default; {@code encrypted}; or {@code ucx}, from {@code TEST_UCX_LIBRARY}.
 */
public final class TestNetwork {
  private static final String CHOICE = System.getenv().getOrDefault("TEST_NETWORK", "tcp");

  private TestNetwork() {}

  /** Returns the settings for a list of transports such as {@code shm,tcp}. */
  public static Map<String, String> settings(String transports) {
    return switch (CHOICE) {
      case "tcp" -> Map.of("UCC_TLS", transports);
      case "encrypted" -> Map.of("UCC_TLS", transports, "UCC_ENCRYPT", "yes");
      case "ucx" -> {
        if (!"lo".equals(System.getenv("UCX_NET_DEVICES"))) {
          throw new IllegalStateException("set UCX_NET_DEVICES=lo, to keep UCX on loopback");
        }
        String library = System.getenv().getOrDefault("TEST_UCX_LIBRARY", "libucp.so.0");
        yield Map.of("UCC_TLS", transports.replace("tcp", "ucx"), "UCC_TL_UCX_LIBRARY", library);
      }
      default -> throw new IllegalStateException("TEST_NETWORK must be tcp, encrypted or ucx");
    };
  }
}
