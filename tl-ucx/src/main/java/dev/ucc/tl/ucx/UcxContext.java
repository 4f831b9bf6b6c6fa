package dev.ucc.tl.ucx;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One rank's use of UCX. It makes the worker at the first init of a team, or the first link. */
final class UcxContext implements TlContext {
  private static final String ADDRESS_KEY = "worker";

  private final TlEnvironment environment;
  private @Nullable UcxWorker worker;

  /** Why there is no worker. Trying again would only repeat UCX's own complaints. */
  private @Nullable IOException failure;

  UcxContext(TlEnvironment environment) {
    this.environment = environment;
  }

  private UcxWorker worker() throws IOException {
    if (failure != null) {
      throw failure;
    } else if (worker == null) {
      try {
        Ucp ucp = Ucp.load(environment.settings().get(UcxTransport.LIBRARY));
        worker = new UcxWorker(ucp, environment.size(), environment.localSize());
      } catch (IOException e) {
        failure = e;
        throw e;
      }
      environment.publish(ADDRESS_KEY, worker.address());
    }
    return worker;
  }

  /** A team has no state, but its members agree on whether all of them have a worker. */
  @Override
  public TlTeam createTeam(TlTeamEnvironment team) {
    return new TlTeam() {
      @Override
      public boolean init() throws IOException {
        var _ = worker();
        return true;
      }
    };
  }

  @Override
  public Link connect(int peer) throws IOException {
    return Link.over(
        new UcxLink(worker(), environment.rank(), peer, environment.lookup(peer, ADDRESS_KEY)));
  }

  @Override
  public int progress() {
    return worker == null ? 0 : worker.progress();
  }

  @Override
  public void close() {
    if (worker != null) {
      worker.close();
    }
  }
}
