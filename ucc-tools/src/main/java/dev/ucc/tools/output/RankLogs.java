package dev.ucc.tools.output;

import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/**
 * The files of {@code --output-dir}: one for each rank, with both its streams and all its restarts.
 */
public final class RankLogs {
  private RankLogs() {}

  /** Makes the folder and an empty log for each rank, or throws a {@link LaunchException}. */
  public static void prepare(Path folder, int ranks) {
    try {
      Files.createDirectories(folder);
      for (int rank = 0; rank < ranks; rank++) {
        Files.write(file(folder, rank), new byte[0]);
      }
    } catch (IOException e) {
      throw new LaunchException("cannot write the ranks' logs in " + folder, e);
    }
  }

  private static Path file(Path folder, int rank) {
    return folder.resolve("rank-" + rank + ".log");
  }

  /** Returns a sink that appends to a rank's log, and then passes the bytes on. */
  static Pump.Sink copying(Path folder, int rank, Pump.Sink next, Consumer<IOException> onFailure) {
    return new Pump.Sink() {
      @Override
      public void write(byte[] bytes, int length) throws InterruptedException {
        // Opening it each time keeps thousands of ranks within the limit on descriptors.
        try (OutputStream log =
            Files.newOutputStream(
                file(folder, rank), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
          log.write(bytes, 0, length);
        } catch (IOException e) {
          onFailure.accept(new IOException(e.getMessage() + " (" + file(folder, rank) + ")", e));
        }
        next.write(bytes, length);
      }

      @Override
      public void close() throws InterruptedException {
        next.close();
      }
    };
  }
}
