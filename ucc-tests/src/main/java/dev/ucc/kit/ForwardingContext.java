package dev.ucc.kit;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;

/** A context that acts as another. See {@link ForwardingTransport}. */
public class ForwardingContext implements TlContext {
  private final TlContext real;

  /** Forwards to a context. */
  public ForwardingContext(TlContext real) {
    this.real = real;
  }

  @Override
  public TlTeam createTeam(TlTeamEnvironment team) {
    return real.createTeam(team);
  }

  @Override
  public Link connect(int peer) throws IOException {
    return real.connect(peer);
  }

  @Override
  public int progress() {
    return real.progress();
  }

  @Override
  public boolean sleep(long maxNanos) {
    return real.sleep(maxNanos);
  }

  @Override
  public void wakeup() {
    real.wakeup();
  }

  @Override
  public void close() {
    real.close();
  }
}
