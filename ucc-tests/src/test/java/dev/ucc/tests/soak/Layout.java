package dev.ucc.tests.soak;

import dev.ucc.Ucc;
import java.util.List;

/** What joins a job's ranks. */
public enum Layout {
  SHM("shm"),
  TCP("tcp"),

  /** Hosts of two ranks each. */
  HIERARCHY("shm,tcp");

  private final String transports;

  Layout(String transports) {
    this.transports = transports;
  }

  private String host(int rank) {
    return "host" + (this == HIERARCHY ? rank / 2 : 0);
  }

  /** Returns a rank's settings, for a {@link SoakRank}. */
  public List<String> settings(int rank) {
    return List.of("UCC_TLS=" + transports, "UCC_HOST_ID=" + host(rank));
  }

  /** Returns a builder for ranks that are threads. */
  public Ucc.Builder builder() {
    return Ucc.builder().set("UCC_TLS", transports).setByRank("UCC_HOST_ID", this::host);
  }
}
