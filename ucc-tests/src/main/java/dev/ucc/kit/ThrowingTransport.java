package dev.ucc.kit;

import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.Link;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlAllocation;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlLaunch;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A transport that, once it is armed, throws from one method on one rank. */
final class ThrowingTransport extends ForwardingTransport {
  /** The methods that can throw. */
  enum Point {
    CONTEXT_PROGRESS,
    CONTEXT_SLEEP,
    CONTEXT_WAKEUP,
    CONTEXT_CONNECT,
    LINK_OPEN,
    LINK_READ,
    LINK_WRITE,
    LINK_READY,
    TEAM_INIT,
    /** {@link TlTask#start}, or {@link TlTeam#launch}. */
    TASK_START,
    TASK_PROGRESS,
    TASK_ABANDON;

    /** Returns whether the core calls it only until a link or a team is set up. */
    boolean isSetup() {
      return this == CONTEXT_CONNECT || this == LINK_OPEN || this == TEAM_INIT;
    }

    /** Returns whether a transport that declares what this one does has such a method. */
    boolean isIn(Transport transport) {
      return switch (this) {
        case CONTEXT_PROGRESS, CONTEXT_SLEEP, CONTEXT_WAKEUP -> true;
        case CONTEXT_CONNECT, LINK_OPEN, LINK_READ, LINK_WRITE, LINK_READY ->
            transport.offersLinks();
        case TEAM_INIT, TASK_START, TASK_PROGRESS, TASK_ABANDON ->
            !transport.algorithms().isEmpty();
      };
    }
  }

  /** What is thrown. */
  enum Thrown {
    ERROR,
    OUT_OF_MEMORY,
    RUNTIME_EXCEPTION
  }

  /**
   * When a method throws. One that returns something to close never throws after its work, and
   * {@code wakeup} never before it: the core could not make up for either.
   */
  enum When {
    /** Once, in place of its work. */
    ONCE_BEFORE,
    /** Once, after its work. A read or write has then moved bytes that the core cannot know of. */
    ONCE_AFTER,
    /** On every call, in place of its work. */
    ALWAYS
  }

  /**
   * What goes wrong.
   *
   * @param skipped how many chances to throw it lets pass first
   */
  record Fault(int rank, Point point, Thrown thrown, When when, int skipped) {}

  private static final String MESSAGE = "thrown by the kit";

  private final Fault fault;
  private final AtomicLong chances = new AtomicLong();
  private volatile boolean armed;
  private volatile boolean taskStarted;

  ThrowingTransport(Transport real, Fault fault) {
    super(real);
    this.fault = fault;
  }

  void arm() {
    armed = true;
  }

  boolean hasThrown() {
    return chances.get() > fault.skipped;
  }

  /** Returns whether the faulty rank has started a task or a launch since it was armed. */
  boolean hasStartedTask() {
    return taskStarted;
  }

  private void before(Point point) {
    if (fault.when != When.ONCE_AFTER) {
      at(point);
    }
  }

  private void after(Point point) {
    if (fault.when == When.ONCE_AFTER) {
      at(point);
    }
  }

  private <T> T after(Point point, T result) {
    after(point);
    return result;
  }

  private int afterMoving(Point point, int bytes) {
    return bytes > 0 ? after(point, bytes) : bytes;
  }

  private void at(Point point) {
    if (!armed || point != fault.point) {
      return;
    }
    long chance = chances.getAndIncrement();
    if (chance == fault.skipped || (chance > fault.skipped && fault.when == When.ALWAYS)) {
      switch (fault.thrown) {
        case ERROR -> throw new UnsatisfiedLinkError(MESSAGE);
        case OUT_OF_MEMORY -> throw new OutOfMemoryError(MESSAGE);
        case RUNTIME_EXCEPTION -> throw new IndexOutOfBoundsException(MESSAGE);
      }
    }
  }

  @Override
  public TlContext createContext(TlEnvironment environment) {
    TlContext real = super.createContext(environment);
    return environment.rank() == fault.rank ? new ThrowingContext(real) : real;
  }

  private final class ThrowingContext extends ForwardingContext {
    ThrowingContext(TlContext real) {
      super(real);
    }

    @Override
    public TlTeam createTeam(TlTeamEnvironment team) {
      TlTeam real = super.createTeam(team);
      return real.equals(TlTeam.LINKS_ONLY) ? real : new ThrowingTeam(real);
    }

    @Override
    public Link connect(int peer) throws IOException {
      at(Point.CONTEXT_CONNECT);
      return new ThrowingLink(super.connect(peer));
    }

    @Override
    public int progress() {
      before(Point.CONTEXT_PROGRESS);
      return after(Point.CONTEXT_PROGRESS, super.progress());
    }

    @Override
    public boolean sleep(long maxNanos) {
      before(Point.CONTEXT_SLEEP);
      return after(Point.CONTEXT_SLEEP, super.sleep(maxNanos));
    }

    @Override
    public void wakeup() {
      super.wakeup();
      at(Point.CONTEXT_WAKEUP);
    }
  }

  private final class ThrowingLink extends ForwardingLink {
    ThrowingLink(Link real) {
      super(real);
    }

    @Override
    public boolean open() throws IOException {
      before(Point.LINK_OPEN);
      return after(Point.LINK_OPEN, super.open());
    }

    @Override
    public int write(MemorySegment header, MemorySegment body, long offset, int length)
        throws IOException {
      before(Point.LINK_WRITE);
      return afterMoving(Point.LINK_WRITE, super.write(header, body, offset, length));
    }

    @Override
    public int read(MemorySegment destination, long offset, int length) throws IOException {
      before(Point.LINK_READ);
      return afterMoving(Point.LINK_READ, super.read(destination, offset, length));
    }

    @Override
    public boolean ready() {
      before(Point.LINK_READY);
      return after(Point.LINK_READY, super.ready());
    }
  }

  private final class ThrowingTeam implements TlTeam {
    private final TlTeam real;

    ThrowingTeam(TlTeam real) {
      this.real = real;
    }

    @Override
    public boolean init() throws IOException {
      before(Point.TEAM_INIT);
      return after(Point.TEAM_INIT, real.init());
    }

    @Override
    public void initAgreed() {
      real.initAgreed();
    }

    @Override
    public TlTask task(TlAlgorithm algorithm) {
      return new ThrowingTask(real.task(algorithm));
    }

    @Override
    public void reserveLaunch(DeviceCall call) {
      real.reserveLaunch(call);
    }

    @Override
    public TlLaunch launch(TlAlgorithm algorithm, TlCall call) throws IOException {
      taskStarted = armed;
      at(Point.TASK_START);
      return real.launch(algorithm, call);
    }

    @Override
    public Optional<TlAllocation> allocate(long bytes) throws IOException {
      return real.allocate(bytes);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private final class ThrowingTask implements TlTask {
    private final TlTask real;

    ThrowingTask(TlTask real) {
      this.real = real;
    }

    @Override
    public void start(TlCall call) {
      taskStarted = armed;
      before(Point.TASK_START);
      real.start(call);
      after(Point.TASK_START);
    }

    @Override
    public int progress() throws IOException {
      before(Point.TASK_PROGRESS);
      return after(Point.TASK_PROGRESS, real.progress());
    }

    @Override
    public void abandon() {
      before(Point.TASK_ABANDON);
      real.abandon();
      after(Point.TASK_ABANDON);
    }
  }
}
