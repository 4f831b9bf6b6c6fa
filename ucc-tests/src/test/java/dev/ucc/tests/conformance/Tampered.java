package dev.ucc.tests.conformance;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.kit.ForwardingContext;
import dev.ucc.kit.ForwardingTransport;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The collectives of shm, without its links, and with a fault round some of its calls. */
class Tampered extends ForwardingTransport {
  /** One call on one rank. */
  record Turn(TlCall call, TlTask real, int rank, String jobId) {
    MemorySegment result() {
      return call.destination();
    }
  }

  private final Predicate<CallShape> served;

  /** Refuses all other calls. */
  Tampered(Predicate<CallShape> served) {
    super(Small.real("shm"));
    this.served = served;
  }

  /** Returns a transport that serves only some calls, and does something at the end of each. */
  static Tampered after(Predicate<CallShape> served, Consumer<Turn> fault) {
    return new Tampered(served) {
      @Override
      int progress(Turn turn) throws IOException {
        int state = super.progress(turn);
        if (state == TlTask.DONE) {
          fault.accept(turn);
        }
        return state;
      }
    };
  }

  static Predicate<CallShape> allreduce(DataType type, ReduceOp op) {
    return call ->
        call.kind().equals(CollectiveKind.ALLREDUCE)
            && call.type().equals(type)
            && op.equals(call.op());
  }

  void start(Turn turn) {
    turn.real().start(turn.call());
  }

  int progress(Turn turn) throws IOException {
    return turn.real().progress();
  }

  void abandon(Turn turn) {
    turn.real().abandon();
  }

  /** Notes that a rank's context has closed. */
  void closed(int rank) {}

  boolean init(TlTeam real) throws IOException {
    return real.init();
  }

  @Override
  public boolean offersLinks() {
    return false;
  }

  @Override
  public Optional<String> refusal(CallShape call) {
    return served.test(call) ? Optional.empty() : Optional.of("the test leaves it out");
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    return new ForwardingContext(super.createContext(environment)) {
      @Override
      public Link connect(int peer) throws IOException {
        throw new IOException("it has no links");
      }

      @Override
      public TlTeam createTeam(TlTeamEnvironment team) {
        return new TamperedTeam(super.createTeam(team), team.rank(), environment.jobId());
      }

      @Override
      public void close() {
        super.close();
        closed(environment.rank());
      }
    };
  }

  private final class TamperedTeam implements TlTeam {
    private final TlTeam real;
    private final int rank;
    private final String jobId;

    TamperedTeam(TlTeam real, int rank, String jobId) {
      this.real = real;
      this.rank = rank;
      this.jobId = jobId;
    }

    @Override
    public boolean init() throws IOException {
      return Tampered.this.init(real);
    }

    @Override
    public void initAgreed() {
      real.initAgreed();
    }

    @Override
    public TlTask task(TlAlgorithm algorithm) {
      TlTask task = real.task(algorithm);
      return new TlTask() {
        private Turn turn;

        @Override
        public void start(TlCall call) {
          turn = new Turn(call, task, rank, jobId);
          Tampered.this.start(turn);
        }

        @Override
        public int progress() throws IOException {
          return Tampered.this.progress(turn);
        }

        @Override
        public void abandon() {
          Tampered.this.abandon(turn);
        }
      };
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
