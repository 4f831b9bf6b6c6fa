package dev.ucc.kit;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A transport whose links on one rank can be closed behind the core's back, as a death does. */
final class CuttableTransport extends ForwardingTransport {
  private final int victim;
  private final Map<Integer, TlEnvironment> environments = new ConcurrentHashMap<>();
  private volatile boolean pulled;

  CuttableTransport(Transport real, int victim) {
    super(real);
    this.victim = victim;
  }

  /** Has the victim close its links, with no goodbye, at its next round of progress. */
  void pull() {
    pulled = true;
    environment(victim).wakeup();
  }

  /** Gives the other ranks the news that the job's store gives when a process ends. */
  void announce() {
    environments.forEach(
        (rank, environment) -> {
          if (rank != victim) {
            environment.peerFailed(victim, "the kit has killed it");
          }
        });
  }

  private TlEnvironment environment(int rank) {
    return Objects.requireNonNull(environments.get(rank));
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    environments.put(environment.rank(), environment);
    TlContext real = super.createContext(environment);
    return environment.rank() == victim ? new MortalContext(real) : real;
  }

  private final class MortalContext extends ForwardingContext {
    private final List<Link> links = new ArrayList<>();

    MortalContext(TlContext real) {
      super(real);
    }

    @Override
    public Link connect(int peer) throws IOException {
      links.add(new MortalLink(super.connect(peer)));
      return links.getLast();
    }

    @Override
    public int progress() {
      if (pulled) {
        links.forEach(Link::close);
      }
      return super.progress();
    }
  }

  private static final class MortalLink extends ForwardingLink {
    private boolean closed;

    MortalLink(Link real) {
      super(real);
    }

    @Override
    public int write(MemorySegment header, MemorySegment body, long offset, int length)
        throws IOException {
      return closed ? (int) header.byteSize() + length : super.write(header, body, offset, length);
    }

    @Override
    public int read(MemorySegment destination, long offset, int length) throws IOException {
      return closed ? 0 : super.read(destination, offset, length);
    }

    @Override
    public boolean flush() throws IOException {
      return closed || super.flush();
    }

    @Override
    public boolean ready() {
      return !closed && super.ready();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        super.close();
      }
    }
  }
}
