package dev.ucc.tests.soak;

import java.util.concurrent.CompletableFuture;

/** A JVM whose ranks obey the commands of {@link SoakRank}: this one, or another. */
public interface Ranks {
  /** Starts a command for the rank of that name, which is chosen by the command that joins. */
  CompletableFuture<Outcome> ask(String name, String... command);
}
