package dev.ucc.bootstrap.launcher;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lines of PMI-1, such as {@code cmd=get kvsname=a key=b}, on the socket that MPICH's launcher left
 * open. Java reaches an inherited socket only through the C library. Use it on one thread.
 */
final class PmiSocket {
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int BUFFER_BYTES = 4096;
  private static final String CLOSED =
      "mpiexec has closed its connection, which serves one process of a rank; for several in a row, set UCC_RENDEZVOUS";

  private final int descriptor;
  private final MethodHandle send = function("send");
  private final MethodHandle receive = function("recv");
  private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES);
  private final StringBuilder unread = new StringBuilder();

  PmiSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  @SuppressWarnings("restricted")
  private static MethodHandle function(String name) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name),
        FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
  }

  void send(String line) throws IOException {
    buffer.setString(0, line + "\n", US_ASCII);
    if (call(send, line.length() + 1, MSG_NOSIGNAL) != line.length() + 1) {
      throw new IOException(CLOSED);
    }
  }

  /** Returns the fields of the next line, or null if none has arrived. */
  @Nullable Map<String, String> poll() throws IOException {
    if (unread.indexOf("\n") < 0) {
      long count = call(receive, BUFFER_BYTES, MSG_DONTWAIT);
      if (count == 0) {
        throw new IOException(CLOSED);
      }
      unread.append(new String(buffer.asSlice(0, Math.max(count, 0)).toArray(JAVA_BYTE), US_ASCII));
    }
    int end = unread.indexOf("\n");
    if (end < 0) {
      return null;
    }
    Map<String, String> fields = new HashMap<>();
    for (String field : unread.substring(0, end).split(" ", -1)) {
      String[] parts = field.split("=", 2);
      fields.put(parts[0], parts[parts.length - 1]);
    }
    unread.delete(0, end + 1);
    return fields;
  }

  private long call(MethodHandle function, long bytes, int flags) throws IOException {
    try {
      return (long) function.invokeExact(descriptor, buffer, bytes, flags);
    } catch (Throwable e) {
      throw new IOException("cannot use PMI_FD", e);
    }
  }
}
