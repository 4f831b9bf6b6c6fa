package dev.ucc.managed;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what the library logs. */
final class Warnings extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.ucc");
  private final List<String> lines = new CopyOnWriteArrayList<>();

  Warnings() {
    logger.addHandler(this);
    logger.setUseParentHandlers(false);
  }

  void assertSaid(String words) {
    assertTrue(lines.stream().anyMatch(line -> line.contains(words)), lines::toString);
    lines.clear();
  }

  void assertSaidOnly(String words) {
    assertTrue(lines.stream().allMatch(line -> line.contains(words)), lines::toString);
    assertSaid(words);
  }

  @Override
  public void publish(LogRecord entry) {
    lines.add(entry.getMessage());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
    logger.setUseParentHandlers(true);
  }
}
