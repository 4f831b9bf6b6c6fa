package dev.ucc.tools.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Feeds one input to rank 0, and what is left of it to each restart of that rank. Thread-safe. */
final class RankInput {
  private final BlockingQueue<OutputStream> readers = new LinkedBlockingQueue<>();

  RankInput(InputStream source) {
    Thread.ofPlatform().name("uccrun-in").daemon().start(() -> feed(source));
  }

  /** Takes the standard input of a new process of rank 0. */
  void attach(OutputStream reader) {
    readers.add(reader);
  }

  private void feed(InputStream source) {
    byte[] bytes = new byte[1 << 16];
    int pending = 0;
    while (true) {
      try (OutputStream reader = readers.take()) {
        for (; pending > 0 || (pending = source.read(bytes)) >= 0; pending = 0) {
          reader.write(bytes, 0, pending);
          reader.flush();
        }
      } catch (IOException _) {
        // That process reads no more. The next one gets what it refused.
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }
}
