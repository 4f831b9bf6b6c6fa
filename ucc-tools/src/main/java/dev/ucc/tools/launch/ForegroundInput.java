package dev.ucc.tools.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * Standard input, for a rank 0 on another host. A terminal would stop a job in the background for
 * reading it, though the rank may never ask, so there it waits until the job is in the foreground.
 */
final class ForegroundInput extends FileInputStream {
  private final boolean terminal = isTerminal();

  ForegroundInput() {
    super(FileDescriptor.in);
  }

  @Override
  public int read(byte[] bytes) throws IOException {
    while (terminal && inBackground()) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(200));
    }
    return super.read(bytes);
  }

  private static boolean isTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
          .toString()
          .matches("/dev/(pts/|tty).*");
    } catch (IOException _) {
      return false;
    }
  }

  private static boolean inBackground() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    String ownGroup = fields[2];
    String foregroundGroup = fields[5];
    return !foregroundGroup.equals("-1") && !foregroundGroup.equals(ownGroup);
  }
}
