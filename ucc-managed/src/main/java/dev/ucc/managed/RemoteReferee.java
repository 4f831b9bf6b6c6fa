package dev.ucc.managed;

import dev.ucc.managed.quorum.Decision;
import dev.ucc.managed.quorum.Quorum;
import dev.ucc.managed.quorum.QuorumClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A lighthouse, as a member's referee. */
record RemoteReferee(QuorumClient client) implements Referee {
  @Override
  public CompletableFuture<Quorum> ask() {
    return client.ask();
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
