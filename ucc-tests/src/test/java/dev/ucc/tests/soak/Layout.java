package dev.ucc.tests.soak;

import dev.ucc.Ucc;
import java.util.ArrayList;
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
    List<String> settings = new ArrayList<>(List.of("UCC_HOST_ID=" + host(rank)));
    TestNetwork.settings(transports).forEach((name, value) -> settings.add(name + "=" + value));
    return settings;
  }

  /** Returns a builder for ranks that are threads. */
  public Ucc.Builder builder() {
    Ucc.Builder builder = Ucc.builder().setByRank("UCC_HOST_ID", this::host);
    TestNetwork.settings(transports).forEach(builder::set);
    return builder;
  }
}
