package dev.ucc.bootstrap;

import dev.ucc.UccException;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Leave;
import dev.ucc.bootstrap.Message.Refused;
import dev.ucc.bootstrap.Message.Watch;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.SpanCollector;
import dev.ucc.net.FrameChannel;
import dev.ucc.net.FrameServer;
import dev.ucc.net.KeepAlive;
import dev.ucc.net.Secret;
import dev.ucc.net.Service;
import dev.ucc.net.SocketAddresses;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.ListenPolicy;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A job's store. A program may open one context after another, or several at once: the n-th that
 * each rank opens belong together, in a {@link ContextState} of their own. Thread-safe.
 */
public final class StoreServer implements AutoCloseable {
  private static final long INQUIRY_TICK_MILLIS = 20;

  private record Member(ContextState world, int rank) {}

  private final String jobId = Secret.randomHex(8);
  private final String secret;
  private final int size;
  private final LongSupplier clock;
  private final FrameServer server;
  private final List<InetSocketAddress> addresses = new ArrayList<>();
  private final CountDownLatch firstWorldOver = new CountDownLatch(1);
  private final Set<Integer> everJoined = ConcurrentHashMap.newKeySet();
  private final Set<Integer> leftOut = ConcurrentHashMap.newKeySet();
  private volatile boolean teamFailed;

  private volatile @Nullable Advertisement advertisement;
  private @Nullable SpanCollector spans;

  /** Where it may listen for observers, once it has stopped listening for ranks. */
  private volatile ListenPolicy laterPolicy = ListenPolicy.ANY;

  // These belong to the server's thread.
  private boolean admitsRanks = true;
  private final int[] joins;

  /** Null unless the store serves one context only. */
  private final @Nullable JoinQueue queue;

  private final Map<Integer, ContextState> worlds = new HashMap<>();
  private final Map<FrameChannel, Member> members = new HashMap<>();
  private final Map<FrameChannel, Watch> watches = new HashMap<>();
  private final Map<Integer, String> exits = new LinkedHashMap<>();

  /** Serves on bound sockets, which it owns from here on. */
  StoreServer(List<ServerSocketChannel> listeners, int size, String secret) throws IOException {
    this(listeners, size, secret, null, System::nanoTime);
  }

  StoreServer(
      List<ServerSocketChannel> listeners,
      int size,
      String secret,
      @Nullable JoinQueue queue,
      LongSupplier clock)
      throws IOException {
    this.queue = queue;
    this.clock = clock;
    this.size = size;
    this.secret = secret;
    joins = new int[size];
    server = new FrameServer(Service.STORE, listeners, secret, new Handler());
    for (ServerSocketChannel listener : listeners) {
      addresses.add((InetSocketAddress) listener.socket().getLocalSocketAddress());
    }
    server.start();
  }

  /**
   * Starts a store for one context, on bound sockets that it owns from here on. It stops listening
   * once all ranks have come, which leaves the ports to the program's next context.
   */
  public static StoreServer forOneContext(
      List<ServerSocketChannel> listeners, int size, String secret) throws IOException {
    return new StoreServer(listeners, size, secret, new JoinQueue(size), System::nanoTime);
  }

  /**
   * Starts the store of a job whose ranks are all on this machine, on a port that a policy allows.
   */
  public static StoreServer onLoopback(int size, ListenPolicy policy) {
    return start(policy, true, size);
  }

  /** As {@link #start(ListenPolicy, boolean, int, String)}, with a new secret. */
  public static StoreServer start(ListenPolicy policy, boolean loopbackOnly, int size) {
    return start(policy, loopbackOnly, size, Secret.randomHex(32));
  }

  /** Starts a store where a policy allows, on loopback alone if all ranks are on this machine. */
  public static StoreServer start(
      ListenPolicy policy, boolean loopbackOnly, int size, String secret) {
    try {
      return new StoreServer(policy.listen(loopbackOnly), size, secret);
    } catch (IOException e) {
      throw new UccException("the job's store cannot start: " + e.getMessage(), e);
    }
  }

  /** Returns the job's random name. Its files' names start with {@code "ucc-" + jobId()}. */
  public String jobId() {
    return jobId;
  }

  int size() {
    return size;
  }

  String secret() {
    return secret;
  }

  /** Returns where it listens, best first. */
  public List<InetSocketAddress> addresses() {
    return List.copyOf(addresses);
  }

  /** Returns the variables by which {@code Ucc.init()} in another process joins as that rank. */
  public Map<String, String> environment(int rank) {
    return Map.of(
        "UCC_RANK", Integer.toString(rank),
        "UCC_WORLD_SIZE", Integer.toString(size),
        "UCC_RENDEZVOUS", SocketAddresses.format(server.address()),
        "UCC_LAUNCHER", "uccrun",
        "UCC_SECRET", secret);
  }

  /**
   * Tells the store that a rank's process has ended, so that nobody waits for it to join. The end
   * of a rank that has joined shows in its connection.
   *
   * @param how such as {@code exited with status 3}
   */
  public void rankExited(int rank, String how) {
    Roster.checked(rank, size);
    server.execute(
        () -> {
          exits.putIfAbsent(rank, how + " before it joined");
          for (ContextState world : worlds.values()) {
            if (!world.hasJoined(rank)) {
              world.died(rank, how + " before it joined");
            }
          }
        });
  }

  /**
   * Lets {@code ucc status} find the job.
   *
   * @param lighthouse the address of the job's lighthouse, or an empty text
   * @param policy where to listen, if the store has given up its first ports
   */
  public void advertise(String program, String lighthouse, ListenPolicy policy) {
    laterPolicy = policy;
    advertisement = new Advertisement(program, lighthouse);
    server.execute(() -> {});
  }

  /** Returns the spans that ranks have sent. */
  public synchronized SpanCollector spans() {
    if (spans == null) {
      spans = new SpanCollector();
    }
    return spans;
  }

  /** Returns whether a rank has ever opened a context of this job. */
  public boolean hasJoined(int rank) {
    return everJoined.contains(rank);
  }

  /** Returns whether any rank has opened a context of this job. */
  public boolean isUsed() {
    return !everJoined.isEmpty();
  }

  /** Returns whether the other members of a team have shrunk it, and go on without a rank. */
  public boolean isLeftOut(int rank) {
    return leftOut.contains(rank);
  }

  /** Forgets all ranks, which must have ended, so that they can join again as new ones. */
  public void reset() {
    everJoined.clear();
    leftOut.clear();
    server.execute(
        () -> {
          List<FrameChannel> channels = List.copyOf(members.keySet());
          members.clear();
          channels.forEach(FrameChannel::close);
          worlds.clear();
          exits.clear();
          // A world's number is in the names of its files, so none is used again.
          Arrays.fill(joins, Arrays.stream(joins).max().orElse(0));
        });
  }

  /** Returns whether a rank has reported the failure of a team, and none has shrunk one since. */
  boolean hasTeamFailed() {
    return teamFailed;
  }

  /** Waits until every rank has left or died, and returns whether they have. */
  boolean awaitOver(Duration limit) throws InterruptedException {
    return firstWorldOver.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    server.close();
    Advertisement known = advertisement;
    if (known != null) {
      known.close();
    }
  }

  private final class Handler implements FrameServer.Handler {
    @Override
    public void frame(FrameChannel from, byte[] frame) {
      Message message = MessageCodec.decode(frame);
      Member member = members.get(from);
      if (member == null && message instanceof Watch watch) {
        watch(from, watch);
      } else if (member == null && message instanceof Join join) {
        offer(from, join);
      } else if (member == null && message instanceof Message.Roll && queue != null) {
        from.sendFrame(MessageCodec.encode(new Message.Absent(queue.absent(), false)));
      } else if (message instanceof Message.Spans batch) {
        spans().add(batch.batch());
      } else if (message instanceof Message.Clock question) {
        answer(
            from, question.request(), List.of(new WireWriter().put(System.nanoTime()).toBytes()));
      } else if (message instanceof Message.Inspect question) {
        inspect(from, question);
      } else if (member == null) {
        throw new IllegalArgumentException("a rank must join first");
      } else if (message instanceof Leave) {
        members.remove(from);
        member.world().leave(member.rank());
        leftOut.addAll(member.world().leftOut());
        from.close();
      } else {
        if (message instanceof Message.Fail) {
          teamFailed = true;
        }
        member.world().handle(member.rank(), message, clock.getAsLong());
        if (message instanceof Message.Survive) {
          teamFailed = member.world().hasGivenUpOnARank();
          leftOut.addAll(member.world().leftOut());
        }
      }
    }

    /** Of several open contexts, the oldest speaks for the job. */
    private void inspect(FrameChannel from, Message.Inspect question) {
      if (worlds.isEmpty()) {
        answer(from, question.request(), List.of());
        return;
      }
      Objects.requireNonNull(worlds.get(Collections.min(worlds.keySet())))
          .surveys()
          .inspect(
              question.stacks(),
              List.of(),
              states ->
                  answer(from, question.request(), states.stream().map(RankState::encode).toList()),
              clock.getAsLong());
    }

    private static void answer(FrameChannel to, int request, List<byte[]> values) {
      to.sendFrame(MessageCodec.encode(new Message.Values(request, values)));
    }

    private void watch(FrameChannel from, Watch watch) {
      try {
        from.keepAlive(watch.limitSeconds());
        watches.put(from, watch);
      } catch (IOException e) {
        throw new IllegalArgumentException("the connection cannot be watched", e);
      }
    }

    private void offer(FrameChannel from, Join join) {
      int rank = join.rank();
      if (join.size() != size || rank < 0 || rank >= size) {
        String reason =
            "this is rank " + rank + " of " + join.size() + ", but the job has " + size + " ranks";
        from.sendFrame(MessageCodec.encode(new Refused(reason)));
      } else if (queue != null) {
        queue.add(from, join);
      } else {
        join(from, join);
      }
    }

    private void join(FrameChannel from, Join join) {
      int rank = join.rank();
      everJoined.add(rank);
      int number = joins[rank]++;
      ContextState world = worlds.get(number);
      if (world == null) {
        world = new ContextState(jobId + "-" + number, size);
        worlds.put(number, world);
        for (Map.Entry<Integer, String> exit : exits.entrySet()) {
          world.died(exit.getKey(), exit.getValue());
        }
      }
      members.put(from, new Member(world, rank));
      world.join(rank, from, join.card());
    }

    @Override
    public void closed(FrameChannel channel, Exception cause) {
      if (queue != null) {
        queue.remove(channel);
      }
      Watch watch = watches.remove(channel);
      if (watch == null) {
        lose(channel, describe(cause));
      } else if (!(cause instanceof EOFException)) {
        for (FrameChannel each : List.copyOf(members.keySet())) {
          if (Objects.requireNonNull(members.get(each)).rank() == watch.rank()) {
            lose(each, "is cut off: " + KeepAlive.describe(watch.limitSeconds(), cause));
            each.close();
          }
        }
      }
    }

    private void lose(FrameChannel channel, String how) {
      Member member = members.remove(channel);
      if (member != null) {
        member.world().died(member.rank(), how);
        leftOut.addAll(member.world().leftOut());
      }
    }

    /** A reset may come from a firewall as well as from the kernel of a killed process. */
    private static String describe(Exception cause) {
      if (cause instanceof EOFException) {
        return "died, or exited without closing its context";
      }
      return cause instanceof IOException
          ? "lost its connection to the job's store ("
              + cause.getMessage()
              + "): it was killed, or the connection was cut"
          : "was dropped by the job's store: " + cause.getMessage();
    }

    @Override
    public long tick() {
      Map<FrameChannel, Join> complete = queue == null ? Map.of() : queue.takeIfComplete();
      if (!complete.isEmpty()) {
        server.stopListening();
        admitsRanks = false;
        complete.forEach(this::join);
      }
      long nowNanos = clock.getAsLong();
      boolean inquiring = false;
      for (var each = worlds.values().iterator(); each.hasNext(); ) {
        ContextState world = each.next();
        inquiring |= world.tick(nowNanos);
        if (world.isOver()) {
          each.remove();
          firstWorldOver.countDown();
        }
      }
      long untilAdvertised = advertiseIfDue();
      return inquiring ? INQUIRY_TICK_MILLIS : untilAdvertised;
    }

    /** Returns the milliseconds until it will be due, or 0. */
    private long advertiseIfDue() {
      Advertisement known = advertisement;
      long dueMillis = known == null ? -1 : known.dueMillis();
      if (known != null && dueMillis == 0) {
        known.publish(admitsRanks ? addresses : listenForObservers(), secret);
      }
      return Math.max(0, dueMillis);
    }

    /** The first ports stay free for the program's next context. */
    private List<InetSocketAddress> listenForObservers() {
      try {
        return server.listenAgain(
            laterPolicy.bind(
                addresses.getFirst().getAddress().isLoopbackAddress(),
                0,
                address -> {
                  if (addresses.stream().anyMatch(first -> first.getPort() == address.getPort())) {
                    throw new IOException("it is the rendezvous");
                  }
                  return ListenPolicy.listenOn(address);
                }));
      } catch (IOException _) {
        return List.of();
      }
    }
  }
}
