package dev.ucc.tests.training;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Sends real signals from inside a member, because no other process could time them so closely. The
 * driver leaves an order in a file, and the first member to reach its point takes it.
 */
final class FaultInjector {
  static final int KILL = 9;
  static final int STOP = 19;

  /** As a target: the member that takes the order. */
  static final long SELF = 0;

  /** As a process: whichever comes first. */
  static final int ANY = 0;

  static final String STRUCK = "struck";

  /** A signal for some processes, once that percentage of the point's usual time has passed. */
  record Order(int signal, int percent, List<Long> targets) {
    void leave(Path folder, Point point, int process) throws IOException {
      String text =
          Stream.concat(Stream.of(signal, percent), targets.stream())
              .map(String::valueOf)
              .collect(joining(" "));
      Path draft = Files.writeString(folder.resolve("draft"), text);
      Files.move(draft, file(folder, point, process), ATOMIC_MOVE);
    }
  }

  private final MethodHandle kill = linkKill();
  private final Path folder;
  private final int process;
  private final Map<Point, Long> usualNanos = new ConcurrentHashMap<>();
  private Order pending;

  FaultInjector(Path folder, int process) {
    this.folder = folder;
    this.process = process;
    send(0, SELF); // The first call is slow.
  }

  /** Does a part of a step. An order for it strikes while it runs, or at the latest as it ends. */
  void during(Point point, Runnable work) {
    Order order = take(point);
    if (order != null) {
      long delayNanos = usualNanos.getOrDefault(point, 0L) * order.percent() / 100;
      synchronized (this) {
        pending = order;
      }
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                LockSupport.parkNanos(delayNanos);
                strikeIfPending();
              });
    }
    long startNanos = System.nanoTime();
    work.run();
    strikeIfPending();
    usualNanos.merge(point, System.nanoTime() - startNanos, (old, now) -> (old + now) / 2);
  }

  /** Strikes now, if there is an order for this point. */
  void at(Point point) {
    Order order = take(point);
    if (order != null) {
      strike(order);
    }
  }

  private synchronized void strikeIfPending() {
    if (pending != null) {
      strike(pending);
      pending = null;
    }
  }

  private void strike(Order order) {
    System.out.println(STRUCK);
    order.targets().forEach(target -> send(order.signal(), target));
  }

  private Order take(Point point) {
    for (Path file : List.of(file(folder, point, process), file(folder, point, ANY))) {
      try {
        if (Files.exists(file)) {
          List<Long> numbers =
              Stream.of(Files.readString(file).split(" ", -1)).map(Long::valueOf).toList();
          Files.delete(file);
          return new Order(
              numbers.get(0).intValue(),
              numbers.get(1).intValue(),
              numbers.subList(2, numbers.size()));
        }
      } catch (NoSuchFileException _) {
        // Another member took it.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return null;
  }

  private static Path file(Path folder, Point point, int process) {
    return folder.resolve(point + "-" + process);
  }

  private void send(int signal, long target) {
    int pid = (int) (target == SELF ? ProcessHandle.current().pid() : target);
    try {
      var _ = (int) kill.invokeExact(pid, signal);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle linkKill() {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("kill"),
        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
  }
}
