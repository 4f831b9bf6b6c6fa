package dev.ucc.tl.tcp;

import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;
import io.netty.util.concurrent.ThreadAwareExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs a Netty {@link IoHandler} on whichever thread holds the progress lock.
 *
 * <p>Sockets are registered as bare {@link IoHandle}s, not as channels. That leaves out the
 * pipeline, the allocator and channel ids, which are slow to start, and promises, which may start
 * Netty's global executor. An event only sets flags in a {@link SocketEvents}, so nothing re-enters
 * Netty.
 */
abstract class EventLoop implements AutoCloseable {
  /** A frozen rank accepts nothing, so the kernel must be able to hold all of its peers. */
  static final int BACKLOG = 4096;

  private static final long MAX_SLEEP_NANOS = TimeUnit.DAYS.toNanos(1);

  final CopyBuffer staging = new CopyBuffer();

  private final IoHandler handler;
  private final AtomicBoolean woken;
  private final long resolutionNanos;
  private final Turn turn = new Turn();
  private volatile boolean sleeping;
  private long wakeAtNanos;
  private boolean signalled;

  /** Creates a loop over a handler whose timeouts are multiples of {@code resolutionNanos}. */
  EventLoop(IoHandlerFactory factory, AtomicBoolean woken, long resolutionNanos) {
    this.handler = factory.newHandler(new InlineExecutor());
    this.woken = woken;
    this.resolutionNanos = resolutionNanos;
    handler.initialize();
  }

  /** Starts to connect. Once it is writable, call {@link Connection#finishConnect}. */
  abstract Connection dial(InetSocketAddress address) throws IOException;

  /** Binds and listens. Port 0 stands for any. */
  abstract ListeningSocket listen(InetSocketAddress address) throws IOException;

  final IoRegistration register(IoHandle handle) throws IOException {
    try {
      return handler.register(handle);
    } catch (Exception e) {
      throw new IOException("cannot watch a socket", e);
    }
  }

  /** Records an event that Netty has reported. */
  final void signal(SocketEvents watch, boolean readable, boolean writable) {
    watch.readable |= readable;
    watch.writable |= writable;
    signalled = true;
  }

  /** Brings every watch up to date, without blocking. */
  final void poll() {
    handler.run(turn);
  }

  /** Blocks until there is an event or a wake-up, or the time is over. */
  final void sleep(long maxNanos) {
    wakeAtNanos = System.nanoTime() + Math.clamp(maxNanos, 0, MAX_SLEEP_NANOS);
    signalled = false;
    // A waker sets woken and then reads sleeping; this does the reverse, so one sees the other.
    sleeping = true;
    try {
      do {
        handler.run(turn);
      } while (!signalled && turn.canBlock());
    } finally {
      sleeping = false;
      woken.set(false);
    }
  }

  /** Makes a sleeper look at {@code woken}. Any thread may call this, even after {@link #close}. */
  final void wakeup() {
    if (sleeping) {
      handler.wakeup();
    }
  }

  /** Releases the loop's own descriptors. Close the sockets first. */
  @Override
  public final void close() {
    handler.destroy();
  }

  /** Tells the handler how long it may block. */
  private final class Turn implements IoHandlerContext {
    @Override
    public boolean canBlock() {
      // Netty's NIO handler clears the interrupt flag if it may still block after an empty select.
      return sleeping
          && !woken.get()
          && !Thread.currentThread().isInterrupted()
          && wakeAtNanos - System.nanoTime() > 0;
    }

    @Override
    public long delayNanos(long nowNanos) {
      return canBlock()
          ? Math.ceilDiv(Math.max(0, wakeAtNanos - nowNanos), resolutionNanos) * resolutionNanos
          : 0;
    }

    @Override
    public long deadlineNanos() {
      return wakeAtNanos;
    }
  }

  /**
   * Owns no thread, so Netty honours a wake-up from any. What Netty hands over runs at once, as it
   * comes only from calls made under the lock.
   */
  private static final class InlineExecutor implements ThreadAwareExecutor {
    @Override
    public boolean isExecutorThread(Thread thread) {
      return false;
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }
  }
}
