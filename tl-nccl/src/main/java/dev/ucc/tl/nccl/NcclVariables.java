package dev.ucc.tl.nccl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ucc.spi.ListenPolicy;
import dev.ucc.tl.nccl.driver.Libraries;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets the process's variables that NCCL and its plugins read once, when they start. NCCL has no
 * other way to be told these things.
 */
final class NcclVariables {
  private static final MethodHandle GETENV =
      Libraries.function("getenv", FunctionDescriptor.of(ADDRESS, ADDRESS));
  private static final MethodHandle SETENV =
      Libraries.function("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));

  private NcclVariables() {}

  /** Call before NCCL is loaded. It changes nothing that is right already. */
  static synchronized void prepare(ListenPolicy policy) throws IOException {
    // A network plugin may link UCX, which would take SIGSEGV and SIGHUP from the JVM.
    if (!"".equals(get("UCX_ERROR_SIGNALS"))) {
      set("UCX_ERROR_SIGNALS", "");
    }
    setDefault("UCX_DEBUG_SIGNO", "0");
    // Else each of NCCL's algorithms connects at its first use, when it is too late to fall back.
    setDefault("NCCL_RUNTIME_CONNECT", "0");
    List<String> interfaces = policy.chosenInterfaces();
    if (!interfaces.isEmpty()) {
      setDefault("NCCL_SOCKET_IFNAME", "=" + String.join(",", interfaces));
    }
  }

  private static void setDefault(String name, String value) throws IOException {
    if (get(name) == null && !isInAFile(name)) {
      set(name, value);
    }
  }

  /** A variable would override what the user has written in NCCL's files of settings. */
  private static boolean isInAFile(String name) throws IOException {
    String own = get("NCCL_CONF_FILE");
    Path home = Path.of(System.getProperty("user.home"), ".nccl.conf");
    for (Path file :
        List.of(own == null || own.isEmpty() ? home : Path.of(own), Path.of("/etc/nccl.conf"))) {
      if (Files.isRegularFile(file)
          && Files.isReadable(file)
          && Files.readAllLines(file, ISO_8859_1).stream()
              .anyMatch(line -> line.startsWith(name + "="))) {
        return true;
      }
    }
    return false;
  }

  /** Unlike {@link System#getenv}, this sees what native code has set. */
  private static @Nullable String get(String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = (MemorySegment) GETENV.invokeExact(arena.allocateFrom(name));
      return value.address() == 0 ? null : Libraries.text(value);
    } catch (Throwable e) {
      throw Libraries.unchecked(e);
    }
  }

  private static void set(String name, String value) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      if (Libraries.run(
              () ->
                  (int) SETENV.invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 1))
          != 0) {
        throw new IOException("cannot set the variable " + name);
      }
    }
  }
}
