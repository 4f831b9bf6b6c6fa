package dev.ucc.tools.launch;

import dev.ucc.tools.hosts.Host;
import dev.ucc.tools.output.Pump;
import dev.ucc.tools.output.RankOutput;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.remote.AgentConnection;
import dev.ucc.tools.remote.AgentFiles;
import dev.ucc.tools.remote.Frame;
import dev.ucc.tools.remote.Frame.Kind;
import dev.ucc.tools.remote.Ssh;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A host that an {@link Agent} looks after. No call waits for the network but {@link #awaitEnd}.
 */
final class RemoteHost implements RankHost {
  /** How long ssh has to exit by itself, and say why. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  /** Hears, on any thread, what becomes of a host. */
  interface Observer {
    void ready(RemoteHost host);

    /** Says that nothing more will come from the host, whose ranks end. */
    void failed(RemoteHost host, int status, String message);
  }

  private final String name;
  private final int port;
  private final List<String> sshCommand;
  private final AgentFiles delivery;
  private final AgentSetup setup;
  private final Map<Integer, Consumer<Exit>> running = new ConcurrentHashMap<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private @Nullable Ssh ssh;
  private volatile @Nullable AgentConnection connection;
  private volatile @Nullable InetSocketAddress storeAddress;
  private volatile boolean foundFolder;
  private boolean forwardsInput;
  private volatile boolean started;
  private volatile boolean gone;
  private int nextStream = Agent.INPUT + 1;

  RemoteHost(Host host, List<String> sshCommand, AgentFiles delivery, AgentSetup setup) {
    name = host.name();
    port = host.port();
    this.sshCommand = sshCommand;
    this.delivery = delivery;
    this.setup = setup;
  }

  /** Starts to bring up the agent. */
  void connect(Observer observer) {
    try {
      ssh = new Ssh(sshCommand, name, port);
    } catch (IOException e) {
      observer.failed(this, LaunchException.FAILURE, cannotStart(e.getMessage()));
      return;
    }
    Session session = new Session(ssh, observer);
    session.link.send(setup.toFrame());
    connection = session.link;
    Thread.ofPlatform().name("uccrun-connect").daemon().start(session::open);
  }

  String name() {
    return name;
  }

  boolean isReady() {
    return storeAddress != null;
  }

  /** Returns the address at which a ready host reaches the store. */
  InetSocketAddress storeAddress() {
    return Objects.requireNonNull(storeAddress);
  }

  /** Returns whether a ready host has the launcher's working folder. */
  boolean foundFolder() {
    return foundFolder;
  }

  @Override
  public void start(
      int rank,
      int localRank,
      Map<String, String> bootstrap,
      RankOutput output,
      Consumer<Exit> onExit)
      throws IOException {
    AgentConnection link = Objects.requireNonNull(connection);
    running.put(rank, onExit);
    if (gone) {
      throw new IOException("host " + name + " was lost");
    }
    List<String> words = new ArrayList<>(List.of("" + localRank, "" + nextStream));
    bootstrap.forEach((variable, value) -> words.add(variable + "=" + value));
    output.attach(rank, link.inflow(nextStream), link.inflow(nextStream + 1));
    nextStream += 2;
    started = true;
    link.send(Frame.of(Kind.START, rank, words));
    if (rank == 0 && !forwardsInput) {
      forwardsInput = true;
      Pump.start("uccrun-in", new ForegroundInput(), link.outflow(Agent.INPUT), null);
    }
  }

  @Override
  public void endChildren(int rank) {
    Objects.requireNonNull(connection).send(Frame.of(Kind.END_CHILDREN, rank));
  }

  @Override
  public void endRanks() {
    tell(Frame.of(Kind.END_RANKS, 0));
  }

  @Override
  public void warn() {
    tell(Frame.of(Kind.WARN, 0));
  }

  @Override
  public void kill() {
    tell(Frame.of(Kind.KILL, 0));
  }

  private void tell(Frame order) {
    AgentConnection link = connection;
    if (link != null) {
      link.send(order);
    }
  }

  @Override
  public void end(boolean succeeded) {
    if (isReady()) {
      tell(Frame.of(Kind.END, succeeded ? 0 : 1));
      return;
    }
    over.countDown();
    if (ssh != null) {
      ssh.kill();
    }
  }

  /** Waits until the host has ended the job and sent all output, or is lost. */
  void awaitEnd() throws InterruptedException {
    over.await();
  }

  private String cannotStart(@Nullable String why) {
    return "cannot start on host " + name + ": " + why;
  }

  private final class Session implements AgentConnection.Listener {
    private final Ssh process;
    private final Observer observer;
    private final AgentConnection link = new AgentConnection(this);
    private volatile boolean saidGoodbye;

    Session(Ssh process, Observer observer) {
      this.process = process;
      this.observer = observer;
    }

    void open() {
      try {
        foundFolder = process.startAgent(delivery);
        link.start(process.in(), process.out(), setup.silence());
      } catch (IOException e) {
        finish(cannotStart(e.getMessage()));
      }
    }

    @Override
    public void received(Frame frame) {
      List<String> words = frame.words();
      switch (frame.kind()) {
        case READY -> {
          storeAddress = HostAndPort.parse(words.getFirst());
          observer.ready(RemoteHost.this);
        }
        case EXITED -> {
          long pid = Long.parseLong(words.get(0));
          Exit exit = new Exit(frame.number(), name, pid, Integer.parseInt(words.get(1)));
          Objects.requireNonNull(running.remove(frame.number())).accept(exit);
        }
        case FAILED -> observer.failed(RemoteHost.this, frame.number(), cannotStart(words.get(0)));
        case ENDED -> {
          saidGoodbye = true;
          link.send(frame);
        }
        default -> throw new IllegalStateException("an agent does not send " + frame.kind());
      }
    }

    @Override
    public void lost(String how) {
      gone = true;
      // A host that has nothing more to tell is no loss.
      boolean done = saidGoodbye || (started && running.isEmpty() && !link.hasOpenInflows());
      finish(done ? null : isReady() ? "lost host " + name + ": " + how : cannotStart(how));
    }

    private void finish(@Nullable String failure) {
      try {
        String lastWords = process.end(LAST_WORDS);
        if (failure != null && over.getCount() > 0) {
          observer.failed(RemoteHost.this, LaunchException.FAILURE, failure + lastWords);
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } finally {
        over.countDown();
      }
    }
  }
}
