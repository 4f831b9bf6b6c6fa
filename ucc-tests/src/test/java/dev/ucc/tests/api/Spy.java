package dev.ucc.tests.api;

import dev.ucc.spi.Link;
import dev.ucc.spi.Setting;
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
final class Spy implements Transport {
  /** The rank and the peer of each link. */
  final Set<List<Integer>> links = ConcurrentHashMap.newKeySet();

  /** The rank of each team whose init has begun, and of each that was closed. */
  final List<Integer> inits = new CopyOnWriteArrayList<>();

  final List<Integer> closes = new CopyOnWriteArrayList<>();

  private final Transport real;
  private final int failingRank;

  Spy(Transport real) {
    this(real, -1);
  }

  /** Takes the rank on which a team's lazy init fails. */
  Spy(Transport real, int failingRank) {
    this.real = real;
    this.failingRank = failingRank;
  }

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return real.defaultScore();
  }

  @Override
  public boolean crossesHosts() {
    return real.crossesHosts();
  }

  @Override
  public List<Setting<?>> settings() {
    return real.settings();
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    TlContext context = real.createContext(environment);
    int rank = environment.rank();
    return new TlContext() {
      @Override
      public TlTeam createTeam(TlTeamEnvironment team) {
        return new SpyTeam(rank);
      }

      @Override
      public Link connect(int peer) throws IOException {
        links.add(List.of(rank, peer));
        return context.connect(peer);
      }

      @Override
      public int progress() {
        return context.progress();
      }

      @Override
      public void close() {
        context.close();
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
