package dev.ucc.tl.tcp.fake;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.ServiceLoader;

/**
 * A program that finds the transport as the core does, and reports what using it did to the JVM.
 */
public final class TwoRanks {
  private TwoRanks() {}

  public static void main(String[] args) throws IOException {
    Transport tcp = ServiceLoader.load(Transport.class).findFirst().orElseThrow();
    var job = new FakeJob("job", "secret");
    var threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    var properties = new HashMap<>(System.getProperties());
    tcp.settings().forEach(job::get);
    tcp.unavailableReason(job).ifPresent(System.out::println);
    try (TlContext low = tcp.createContext(job.environment(0));
        TlContext high = tcp.createContext(job.environment(1))) {
      low.wakeup();
      System.out.println("idle: " + low.progress() + " " + low.sleep(Long.MAX_VALUE));
      if (args.length > 0) {
        return;
      }
      try (Link first = low.connect(1);
          Link second = high.connect(0)) {
        for (boolean open = false; !open; ) {
          open = first.open();
          open &= second.open();
        }
        var arrived = new byte[1];
        MemorySegment answer = MemorySegment.ofArray(new byte[] {42});
        first.write(answer, answer, 0, 0);
        while (second.read(MemorySegment.ofArray(arrived), 0, 1) == 0) {
          high.sleep(1_000_000);
        }
        System.out.println("received: " + arrived[0]);
      }
    }
    var newThreads = new HashSet<>(Thread.getAllStackTraces().keySet());
    newThreads.removeAll(threads);
    System.out.println("new threads: " + newThreads);
    var newProperties = new HashSet<>(System.getProperties().keySet());
    newProperties.removeAll(properties.keySet());
    newProperties.remove("user.timezone"); // The JDK sets this one itself, lazily.
    System.out.println("new properties: " + newProperties);
    System.out.println(tcp.describe(job).getFirst());
  }
}
