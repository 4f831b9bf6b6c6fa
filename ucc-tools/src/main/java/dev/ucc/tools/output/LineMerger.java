package dev.ucc.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges many sources of bytes into one destination, so that no line holds the bytes of two.
 *
 * <p>Whole lines pass at once. The start of a line is held until its end comes, unless it has
 * rested for a moment, as a prompt does, or has grown too long to hold. Then it is shown, and its
 * source <em>owns</em> the destination until the line ends. Other sources wait for that, but not
 * for ever: in the end they break the line with a newline. So the bytes of a source that writes
 * alone are never changed.
 *
 * <p>Thread-safe. Each {@link Source} is for one thread at a time, which a slow destination blocks.
 */
final class LineMerger {
  private static final int MAX_HELD_BYTES = 1 << 20;

  /** The unit in which C's stdio, among others, flushes to a pipe. */
  private static final int BLOCK_BYTES = 4096;

  private final OutputStream destination;
  private final Consumer<IOException> onFailure;
  private final long restNanos;
  private final long patienceNanos;

  /** The sources that hold the start of a line which may be a prompt, the oldest first. */
  private final SequencedSet<Source> resting = new LinkedHashSet<>();

  private @Nullable Source owner;
  private boolean failed;
  private boolean promptThreadStarted;

  /**
   * @param rest how long the start of a line is held
   * @param patience how long a source waits for another to end its line
   * @param onFailure told of the first failed write, after which all bytes are dropped
   */
  LineMerger(
      OutputStream destination, Duration rest, Duration patience, Consumer<IOException> onFailure) {
    this.destination = destination;
    this.restNanos = rest.toNanos();
    this.patienceNanos = patience.toNanos();
    this.onFailure = onFailure;
  }

  /** Returns a new source, whose lines start with {@code tag}. */
  Source open(String tag) {
    return new Source(tag.getBytes(UTF_8));
  }

  private void addResting(Source source) {
    if (resting.add(source)) {
      source.restingSinceNanos = System.nanoTime();
      notifyAll();
    }
    if (!promptThreadStarted) {
      promptThreadStarted = true;
      Thread.ofPlatform().name("uccrun-prompts").daemon().start(this::showPrompts);
    }
  }

  private synchronized void showPrompts() {
    try {
      while (true) {
        if (resting.isEmpty() || (owner != null && !owner.closed)) {
          wait();
          continue;
        }
        Source oldest = resting.getFirst();
        long leftNanos = oldest.restingSinceNanos + restNanos - System.nanoTime();
        if (leftNanos > 0) {
          NANOSECONDS.timedWait(this, leftNanos);
        } else {
          oldest.show();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void send(byte[] bytes) {
    if (!failed) {
      try {
        destination.write(bytes);
      } catch (IOException e) {
        failed = true;
        onFailure.accept(e);
      }
    }
  }

  /** One stream of bytes. Its fields are guarded by the merger's lock. */
  final class Source implements Pump.Sink {
    private final byte[] tag;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private long restingSinceNanos;
    private long lastBlockNanos = System.nanoTime();
    private byte lastShown = '\n';
    private boolean redrawing;
    private boolean closed;

    private Source(byte[] tag) {
      this.tag = tag;
    }

    @Override
    public void write(byte[] bytes, int length) throws InterruptedException {
      int linesEnd = length;
      while (linesEnd > 0 && bytes[linesEnd - 1] != '\n') {
        linesEnd--;
      }
      synchronized (LineMerger.this) {
        if (linesEnd > 0) {
          held.write(bytes, 0, linesEnd);
          show();
        }
        if (linesEnd < length) {
          held.write(bytes, linesEnd, length - linesEnd);
          if (isOwner() || held.size() >= MAX_HELD_BYTES) {
            show();
          } else if (length % BLOCK_BYTES == 0) {
            // A full buffer cut this line, and the rest may be long in coming. It is no prompt.
            resting.remove(this);
          } else {
            addResting(this);
          }
        }
      }
    }

    /** Shows what is held. A last line without a newline gets one only if another follows. */
    @Override
    public void close() throws InterruptedException {
      synchronized (LineMerger.this) {
        if (held.size() > 0) {
          show();
        }
        closed = true;
        LineMerger.this.notifyAll();
      }
    }

    private boolean isOwner() {
      return equals(owner);
    }

    private void show() throws InterruptedException {
      resting.remove(this);
      awaitTurn();
      byte[] bytes = held.toByteArray();
      held.reset();
      int start = 0;
      if (!isOwner() && lastShown != '\n') {
        // Another source broke this line. If that was all of it, its newline is already out.
        start = bytes.length > 0 && bytes[0] == '\n' ? 1 : 0;
        lastShown = '\n';
        redrawing = false;
      }
      if (start < bytes.length) {
        send(render(bytes, start));
        if (bytes.length >= BLOCK_BYTES) {
          lastBlockNanos = System.nanoTime();
        }
        owner = lastShown == '\n' ? null : this;
        LineMerger.this.notifyAll();
      }
    }

    /** Waits while another source's line is likely to end, or is still arriving in bulk. */
    private void awaitTurn() throws InterruptedException {
      long startNanos = System.nanoTime();
      while (owner != null && !isOwner() && !owner.closed && !owner.redrawing) {
        long now = System.nanoTime();
        long waitedNanos = Math.min(now - startNanos, now - owner.lastBlockNanos);
        if (waitedNanos >= patienceNanos) {
          return;
        }
        NANOSECONDS.timedWait(LineMerger.this, patienceNanos - waitedNanos);
      }
    }

    /** Ends another source's line, and adds the tags: after a lone return too, which erases one. */
    private byte[] render(byte[] bytes, int start) {
      ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length + tag.length + 1);
      if (owner != null && !isOwner()) {
        out.write('\n');
      }
      int copied = start;
      for (int i = start; i < bytes.length; i++) {
        byte next = bytes[i];
        if (tag.length > 0 && (lastShown == '\n' || (lastShown == '\r' && next != '\n'))) {
          out.write(bytes, copied, i - copied);
          out.writeBytes(tag);
          copied = i;
        }
        redrawing = next == '\r' || (redrawing && next != '\n');
        lastShown = next;
      }
      out.write(bytes, copied, bytes.length - copied);
      return out.toByteArray();
    }
  }
}
