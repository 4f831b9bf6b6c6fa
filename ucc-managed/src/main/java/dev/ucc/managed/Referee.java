package dev.ucc.managed;

import dev.ucc.managed.quorum.Decision;
import dev.ucc.managed.quorum.Quorum;
import dev.ucc.managed.quorum.QuorumClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Says who takes a step and whether it commits. The methods are those of {@link QuorumClient}. */
interface Referee {
  CompletableFuture<Quorum> ask();

  CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value);

  void loading();

  void loaded();

  CompletableFuture<Decision> vote();

  void veto(String reason);

  long step();

  boolean failed();

  void close();
}
