package dev.ucc.managed;

import dev.ucc.managed.quorum.Decision;
import dev.ucc.managed.quorum.Quorum;
import dev.ucc.managed.quorum.QuorumClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A lighthouse, as a member's referee. */
final class RemoteReferee implements Referee {
  private final QuorumClient client;
  private @Nullable CompletableFuture<Quorum> asked;

  RemoteReferee(QuorumClient client) {
    this.client = client;
  }

  /** An interrupted step leaves its question open, and the next one takes the answer. */
  @Override
  public CompletableFuture<Quorum> ask() {
    if (asked == null || asked.isDone()) {
      asked = client.ask();
    }
    return asked;
  }

  @Override
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    return client.allgather(quorumId, value);
  }

  @Override
  public void loading() {
    client.loading();
  }

  @Override
  public void loaded() {
    client.loaded();
  }

  @Override
  public CompletableFuture<Decision> vote() {
    return client.vote();
  }

  @Override
  public void veto(String reason) {
    client.veto(reason);
  }

  @Override
  public long step() {
    return client.step();
  }

  @Override
  public boolean failed() {
    return client.failed();
  }

  @Override
  public void close() {
    client.close();
  }
}
