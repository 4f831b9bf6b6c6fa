package dev.ucc.tools.perf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the tuned section out of a job's output, and passes on the rest. Output reaches the
 * launcher from any host, whereas a file that rank 0 wrote might not.
 */
public final class SectionCatcher extends OutputStream {
  /** What starts a line of the section, after any tag of the launcher's. */
  static final String MARK = "ucc-tuned: ";

  private final OutputStream rest;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final List<String> section = new ArrayList<>();

  /** Passes whole lines on to {@code rest}. */
  public SectionCatcher(OutputStream rest) {
    this.rest = rest;
  }

  /** Returns the heading and the lines below it, or nothing if the ranks never got that far. */
  public synchronized List<String> section() {
    return List.copyOf(section);
  }

  @Override
  public synchronized void write(int b) throws IOException {
    line.write(b);
    if (b == '\n') {
      String text = line.toString(UTF_8);
      int mark = text.indexOf(MARK);
      if (mark < 0) {
        line.writeTo(rest);
        rest.flush();
      } else {
        section.add(text.substring(mark + MARK.length()).strip());
      }
      line.reset();
    }
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int i = 0; i < length; i++) {
      write(bytes[offset + i]);
    }
  }
}
