package dev.ucc.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.spi.Link;
import dev.ucc.spi.MessageBuffer;
import dev.ucc.spi.MessageLink;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Moves tagged messages between the threads of one JVM, with at most one fault. Its "CUDA" memory
 * is native memory, which it refuses to stage.
 */
final class QueueTransport implements Transport {
  enum Fault {
    NONE,
    IGNORES_THE_HIGHEST_TAG_BIT,
    MATCHES_THE_NEWEST_SEND,
    WRITES_AFTER_CLOSING,
    IGNORES_A_CLOSED_ARENA,
    THROWS_ON_USERS_MEMORY
  }

  final AtomicLong wrappedBytes = new AtomicLong();
  volatile boolean deviceIsIdle = true;

  private final Fault fault;
  private final DefaultUse use;
  private final Map<String, Direction> directions = new ConcurrentHashMap<>();

  QueueTransport(Fault fault) {
    this(fault, DefaultUse.EVERYWHERE);
  }

  QueueTransport(Fault fault, DefaultUse use) {
    this.fault = fault;
    this.use = use;
  }

  @Override
  public String name() {
    return "queue";
  }

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  public int defaultScore() {
    return 60;
  }

  @Override
  public boolean crossesHosts() {
    return true;
  }

  @Override
  public DefaultUse defaultUse() {
    return use;
  }

  @Override
  public TlContext createContext(TlEnvironment job) {
    return new TlContext() {
      @Override
      public Link connect(int peer) {
        return Link.over(new QueueLink(direction(job.rank(), peer), direction(peer, job.rank())));
      }

      private Direction direction(int from, int to) {
        return directions.computeIfAbsent(job.jobId() + from + ">" + to, _ -> new Direction());
      }

      @Override
      public void close() {}
    };
  }

  /** The messages and receives that wait, by tag. */
  private final class Direction {
    private final Map<Long, ArrayDeque<byte[]>> messages = new HashMap<>();
    private final Map<Long, ArrayDeque<QueueBuffer>> receives = new HashMap<>();

    private <T> ArrayDeque<T> of(Map<Long, ArrayDeque<T>> queues, long tag) {
      long mask = MessageLink.MAX_TAG >> (fault == Fault.IGNORES_THE_HIGHEST_TAG_BIT ? 1 : 0);
      return queues.computeIfAbsent(tag & mask, _ -> new ArrayDeque<>());
    }

    synchronized void send(long tag, byte[] message) {
      QueueBuffer receive = of(receives, tag).poll();
      if (receive == null) {
        of(messages, tag).add(message);
      } else if (receive.closed && fault == Fault.WRITES_AFTER_CLOSING) {
        receive.memory.copyFrom(MemorySegment.ofArray(message));
      } else {
        receive.arrived = message;
      }
    }

    synchronized void receive(long tag, QueueBuffer buffer) {
      ArrayDeque<byte[]> waiting = of(messages, tag);
      buffer.arrived = fault == Fault.MATCHES_THE_NEWEST_SEND ? waiting.pollLast() : waiting.poll();
      if (buffer.arrived == null) {
        of(receives, tag).add(buffer);
      }
    }
  }

  private final class QueueLink implements MessageLink {
    private final Direction out;
    private final Direction in;

    QueueLink(Direction out, Direction in) {
      this.out = out;
      this.in = in;
    }

    @Override
    public boolean open() {
      return true;
    }

    @Override
    public MessageBuffer register(MemorySegment memory) {
      return new QueueBuffer(this, memory);
    }

    @Override
    public MessageBuffer wrap(MemorySegment memory) {
      if (fault == Fault.THROWS_ON_USERS_MEMORY) {
        throw new UnsatisfiedLinkError("thrown by the test");
      }
      wrappedBytes.addAndGet(memory.byteSize());
      return register(memory);
    }

    @Override
    public boolean moves(MemoryType deviceMemory) {
      return true;
    }

    @Override
    @SuppressWarnings("restricted")
    public MessageBuffer wrap(MemoryType deviceMemory, long address, long bytes) {
      assertTrue(deviceIsIdle, "a buffer was used before the device's earlier work had ended");
      return wrap(MemorySegment.ofAddress(address).reinterpret(bytes));
    }

    @Override
    public void close() {}
  }

  /** Only the thread that posts or polls touches the memory. */
  private final class QueueBuffer implements MessageBuffer {
    final MemorySegment memory;
    volatile byte[] arrived;
    volatile boolean closed;
    private final QueueLink link;
    private long length;

    QueueBuffer(QueueLink link, MemorySegment memory) {
      this.link = link;
      this.memory = memory;
    }

    @Override
    public void send(long tag, long bytes) {
      link.out.send(tag, memory.asSlice(0, bytes).toArray(JAVA_BYTE));
      length = bytes;
    }

    @Override
    public void receive(long tag) {
      length = PENDING;
      link.in.receive(tag, this);
    }

    @Override
    public long poll() {
      if (!memory.scope().isAlive() && fault == Fault.IGNORES_A_CLOSED_ARENA) {
        return PENDING;
      } else if (!memory.scope().isAlive()) {
        throw new IllegalStateException("the arena is closed");
      } else if (length == PENDING && arrived != null) {
        memory.copyFrom(MemorySegment.ofArray(arrived));
        length = arrived.length;
      }
      return length;
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  @Override
  public Optional<DeviceMemory> openMemory(MemoryType memoryType, Settings settings) {
    return Optional.of(new UnstagedDevice());
  }

  private final class UnstagedDevice implements DeviceMemory, DeviceCall {
    @Override
    public DeviceCall begin(Range source, Range destination, DeviceStream stream) {
      return this;
    }

    @Override
    public boolean isIdle() {
      return deviceIsIdle;
    }

    @Override
    public MemorySegment staging(long bytes) throws IOException {
      throw new IOException("the message was staged");
    }

    @Override
    public void copyToHost(long address, long offset, long bytes) throws IOException {
      throw new IOException("the message was staged");
    }

    @Override
    public void copyToDevice(long offset, long address, long bytes) throws IOException {
      throw new IOException("the message was staged");
    }

    @Override
    public void close() {}
  }
}
