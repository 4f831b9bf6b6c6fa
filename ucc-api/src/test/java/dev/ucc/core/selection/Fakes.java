package dev.ucc.core.selection;

import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.CollectiveKind.ALLTOALL;
import static dev.ucc.CollectiveKind.BROADCAST;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.config.Sources;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Transports and algorithms that can be selected, but not run. */
final class Fakes {
  record Algorithm(
      String name, CollectiveKind kind, boolean keepsRankOrder, long suitedBytes, long maxBytes)
      implements TlAlgorithm {
    Algorithm(String name, CollectiveKind kind) {
      this(name, kind, false, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    @Override
    public Optional<String> refusal(CallShape call) {
      return call.bytes() > maxBytes ? Optional.of("too large") : Optional.empty();
    }

    @Override
    public boolean suits(CallShape call) {
      return call.bytes() <= suitedBytes;
    }
  }

  record Call(
      CollectiveKind kind,
      DataType type,
      ReduceOp op,
      MemoryType memoryType,
      long bytes,
      int teamSize,
      int hosts)
      implements CallShape {}

  static class FakeTransport implements Transport {
    private final String name;
    private final int score;
    private final boolean crossesHosts;
    private final List<TlAlgorithm> algorithms;

    FakeTransport(String name, int score, boolean crossesHosts, TlAlgorithm... algorithms) {
      this.name = name;
      this.score = score;
      this.crossesHosts = crossesHosts;
      this.algorithms = List.of(algorithms);
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public int spiVersion() {
      return SPI_VERSION;
    }

    @Override
    public int defaultScore() {
      return score;
    }

    @Override
    public boolean crossesHosts() {
      return crossesHosts;
    }

    @Override
    public List<TlAlgorithm> algorithms() {
      return algorithms;
    }

    @Override
    public TlContext createContext(TlEnvironment environment) {
      throw new AssertionError("selection creates no context");
    }
  }

  static final Transport SHM =
      new FakeTransport("shm", 40, false, new Algorithm("slots", ALLREDUCE, false, 1000, 2000));
  static final Transport TCP = new FakeTransport("tcp", 10, true);
  static final Transport GPU =
      new FakeTransport("gpu", 20, true, new Algorithm("native", ALLREDUCE, false, 0, 1 << 20)) {
        @Override
        public boolean offersLinks() {
          return false;
        }

        @Override
        public Optional<String> refusal(CallShape call) {
          return call.memoryType().equals(MemoryType.CUDA)
              ? Optional.empty()
              : Optional.of("it serves devices only");
        }

        @Override
        public Optional<String> unavailableReason(Settings settings) {
          return Optional.of("there is no driver");
        }
      };

  static final List<TlAlgorithm> SHARED =
      List.of(
          new Algorithm("recursive_doubling", ALLREDUCE, false, 4096, Long.MAX_VALUE),
          new Algorithm("ring", ALLREDUCE),
          new Algorithm("chain", ALLREDUCE, true, Long.MAX_VALUE, Long.MAX_VALUE),
          new Algorithm("tree", BROADCAST),
          new Algorithm("chain", BROADCAST),
          new Algorithm("pairwise", ALLTOALL));

  private Fakes() {}

  static Catalog catalog(Map<String, String> code) {
    return catalog(code, TCP, GPU, SHM);
  }

  static Catalog catalog(Map<String, String> code, Transport... transports) {
    return new Catalog(
        new Sources(code, Map.of(), Map.of()),
        Providers.merge(List.of(transports), List.of()),
        SHARED,
        List.of(new Algorithm("leaders", ALLREDUCE)));
  }
}
