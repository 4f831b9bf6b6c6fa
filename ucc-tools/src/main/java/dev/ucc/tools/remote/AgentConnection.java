package dev.ucc.tools.remote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ucc.tools.output.Pump;
import dev.ucc.tools.remote.Frame.Kind;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Either end of the pipe between the launcher and an agent. It carries orders and many streams of
 * bytes. A stream runs only a few pieces ahead of its reader, so the pipe itself is always read:
 * output that nobody takes holds up its rank, but neither an order nor the pulse. Thread-safe.
 */
public final class AgentConnection {
  private static final int PIECES_AHEAD = 8;

  /** Silence is counted in beats, so that a pause of this process is not held against the other. */
  private static final int SILENT_BEATS = 10;

  /** Hears from a connection's own threads, which it must not hold up. */
  public interface Listener {
    /** Takes a frame that belongs to no stream. */
    void received(Frame frame);

    /** Called at most once, with the end of a sentence about the other end. */
    void lost(String how);
  }

  private final BlockingQueue<Frame> outbox = new LinkedBlockingQueue<>();
  private final Map<Integer, StreamReader> inflows = new ConcurrentHashMap<>();
  private final Map<Integer, Semaphore> credits = new ConcurrentHashMap<>();
  private final AtomicBoolean lost = new AtomicBoolean();
  private final AtomicBoolean heard = new AtomicBoolean();
  private final Listener listener;

  /** Makes a connection that holds what it is sent until it is started. */
  public AgentConnection(Listener listener) {
    this.listener = listener;
  }

  /** Starts to talk. The other end counts as lost once it has been silent for the given time. */
  public void start(InputStream in, OutputStream out, Duration silence) {
    Thread.Builder threads = Thread.ofPlatform().daemon();
    threads.name("uccrun-receive").start(() -> receiveAll(new DataInputStream(in)));
    threads.name("uccrun-send").start(() -> sendAll(out));
    threads.name("uccrun-pulse").start(() -> beat(silence));
  }

  /** Queues a frame, and returns at once. */
  public void send(Frame frame) {
    if (!lost.get()) {
      outbox.add(frame);
    }
  }

  /** Opens the reading end of a stream, which must happen before the other end writes to it. */
  public InputStream inflow(int stream) {
    StreamReader inflow = new StreamReader(() -> send(Frame.of(Kind.CREDIT, stream)));
    inflows.put(stream, inflow);
    if (lost.get()) {
      inflow.end();
    }
    return inflow;
  }

  /** Opens the writing end of a stream. Once the connection is lost, it drops its bytes. */
  public Pump.Sink outflow(int stream) {
    Semaphore credit = new Semaphore(PIECES_AHEAD);
    credits.put(stream, credit);
    return new Pump.Sink() {
      @Override
      public void write(byte[] bytes, int length) throws InterruptedException {
        if (length > 0 && !lost.get()) {
          credit.acquire();
          send(new Frame(Kind.DATA, stream, Arrays.copyOf(bytes, length)));
        }
      }

      @Override
      public void close() {
        send(Frame.of(Kind.CLOSED, stream));
      }
    };
  }

  /** Returns whether a stream towards this end was left without its end. */
  public boolean hasOpenInflows() {
    return !inflows.isEmpty();
  }

  private void receiveAll(DataInputStream in) {
    try {
      while (!lost.get()) {
        dispatch(Frame.read(in));
        heard.set(true);
      }
    } catch (EOFException _) {
      lose("the connection closed");
    } catch (IOException e) {
      lose(String.valueOf(e.getMessage()));
    }
  }

  private void dispatch(Frame frame) {
    StreamReader inflow = inflows.get(frame.number());
    switch (frame.kind()) {
      case PULSE -> {}
      case DATA -> {
        if (inflow != null) {
          inflow.add(frame.body());
        }
      }
      case CLOSED -> {
        if (inflow != null) {
          inflows.remove(frame.number());
          inflow.end();
        }
      }
      case CREDIT -> credits.getOrDefault(frame.number(), new Semaphore(0)).release();
      default -> listener.received(frame);
    }
  }

  private void sendAll(OutputStream pipe) {
    try (var out = new DataOutputStream(new BufferedOutputStream(pipe))) {
      while (!lost.get()) {
        outbox.take().write(out);
        if (outbox.isEmpty()) {
          out.flush();
        }
      }
    } catch (IOException _) {
      // The reader finds out too, after the last frames that the other end sent.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void beat(Duration silence) {
    try {
      for (int silent = 0; silent < SILENT_BEATS && !lost.get(); ) {
        send(Frame.of(Kind.PULSE, 0));
        NANOSECONDS.sleep(NANOSECONDS.convert(silence) / SILENT_BEATS);
        silent = heard.getAndSet(false) ? 0 : silent + 1;
      }
      long millis = silence.toMillis();
      lose("it was silent for " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms"));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void lose(String how) {
    if (lost.compareAndSet(false, true)) {
      outbox.add(Frame.of(Kind.PULSE, 0)); // Wakes the sender, which closes the pipe.
      inflows.values().forEach(StreamReader::end);
      credits.values().forEach(Semaphore::release);
      listener.lost(how);
    }
  }
}
