package dev.ucc.tests.api;

import dev.ucc.kit.ForwardingContext;
import dev.ucc.kit.ForwardingTransport;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Offers another transport's links under its name, and notes what the core asks of it. */
final class Spy extends ForwardingTransport {
  /** The rank and the peer of each link. */
  final Set<List<Integer>> links = ConcurrentHashMap.newKeySet();

  /** The rank of each team whose init has begun, and of each that was closed. */
  final List<Integer> inits = new CopyOnWriteArrayList<>();

  final List<Integer> closes = new CopyOnWriteArrayList<>();

  private final int failingRank;

  Spy(Transport real) {
    this(real, -1);
  }

  /** Takes the rank on which a team's lazy init fails. */
  Spy(Transport real, int failingRank) {
    super(real);
    this.failingRank = failingRank;
  }

  @Override
  public List<TlAlgorithm> algorithms() {
    return List.of();
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    int rank = environment.rank();
    return new ForwardingContext(super.createContext(environment)) {
      @Override
      public TlTeam createTeam(TlTeamEnvironment team) {
        return new SpyTeam(rank);
      }

      @Override
      public Link connect(int peer) throws IOException {
        links.add(List.of(rank, peer));
        return super.connect(peer);
      }
    };
  }

  private final class SpyTeam implements TlTeam {
    private final int rank;

    SpyTeam(int rank) {
      this.rank = rank;
    }

    @Override
    public boolean init() throws IOException {
      inits.add(rank);
      if (rank == failingRank) {
        throw new IOException("the device is missing");
      }
      return true;
    }

    @Override
    public void close() {
      closes.add(rank);
    }
  }
}
