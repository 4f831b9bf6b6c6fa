package dev.ucc.tl.tcp;

import dev.ucc.net.SocketErrors;
import io.netty.channel.ChannelException;
import io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Chooses between Netty's epoll and NIO transports. The two speak the same bytes. */
enum Backend {
  /** Epoll where it works without a warning from the JVM, and otherwise NIO. */
  BEST,
  /** As {@link #BEST}, but it moves long native data uncopied from the first byte on. */
  UNCOPIED,
  /** NIO, whatever else would work. */
  NIO;

  /** Copying so much takes about as long as linking and compiling the calls of {@link Libc}. */
  private static final long COPIED_LONG_BYTES = 512L << 20;

  /** Opens a loop whose sleep ends when {@code woken} is set. */
  EventLoop open(AtomicBoolean woken) throws IOException {
    return Probe.open(this, woken);
  }

  /** Returns a line that says what {@link #BEST} is in this process, and why. */
  static String describe() {
    return Probe.epollObstacle()
        .map(obstacle -> "epoll: off, so NIO is used; " + obstacle)
        .orElse("epoll: on, as native access is allowed; native buffers are not copied");
  }

  /** Apart from the enum because verifying these methods loads Netty's classes. */
  private static final class Probe {
    static EventLoop open(Backend backend, AtomicBoolean woken) throws IOException {
      try {
        return backend != NIO && epollObstacle().isEmpty()
            ? EpollLoop.open(woken, backend == BEST ? COPIED_LONG_BYTES : 0)
            : new NioLoop(woken);
      } catch (ChannelException e) {
        throw new IOException("cannot start the tcp transport: " + SocketErrors.describe(e), e);
      }
    }

    static Optional<String> epollObstacle() {
      if (!"Linux".equals(System.getProperty("os.name"))) {
        return Optional.of("it needs Linux");
      }
      // Merely asking Netty would make the JVM warn, so ask the module first.
      Module module = Backend.class.getModule();
      if (!module.isNativeAccessEnabled()) {
        return Optional.of(
            "it needs --enable-native-access="
                + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
      }
      return Epoll.isAvailable()
          ? Optional.empty()
          : Optional.of("Netty's native library did not load: " + Epoll.unavailabilityCause());
    }
  }
}
