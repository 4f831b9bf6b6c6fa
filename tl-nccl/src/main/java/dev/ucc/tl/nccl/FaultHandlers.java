package dev.ucc.tl.nccl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.tl.nccl.driver.Libraries;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The JVM's handlers of the signals that it causes on purpose, as for a null check. Libraries that
 * NCCL loads may put their own in place, and then take the next such signal for a crash.
 */
final class FaultHandlers {
  /** SIGILL, SIGBUS, SIGFPE and SIGSEGV. */
  private static final List<Integer> SIGNALS = List.of(4, 7, 8, 11);

  /** Room for a {@code struct sigaction}, which starts with the handler. */
  private static final long ACTION_BYTES = 256;

  private static final MethodHandle SIGACTION =
      Libraries.function("sigaction", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));

  private static final FaultHandlers ORIGINAL = new FaultHandlers();

  private final Map<Integer, MemorySegment> actions = new HashMap<>();
  private final MemorySegment current = Arena.global().allocate(ACTION_BYTES, Long.BYTES);

  private FaultHandlers() {
    for (int signal : SIGNALS) {
      MemorySegment action = Arena.global().allocate(ACTION_BYTES, Long.BYTES);
      sigaction(signal, MemorySegment.NULL, action);
      actions.put(signal, action);
    }
  }

  /** Returns the handlers as they were at the first call, which must come before NCCL is loaded. */
  static FaultHandlers original() {
    return ORIGINAL;
  }

  /** Puts back any that has been replaced. */
  synchronized void restore() {
    actions.forEach(
        (signal, action) -> {
          sigaction(signal, MemorySegment.NULL, current);
          if (current.get(JAVA_LONG, 0) != action.get(JAVA_LONG, 0)) {
            sigaction(signal, action, MemorySegment.NULL);
          }
        });
  }

  private static void sigaction(int signal, MemorySegment action, MemorySegment old) {
    if (Libraries.run(() -> (int) SIGACTION.invokeExact(signal, action, old)) != 0) {
      throw new IllegalStateException("sigaction failed for signal " + signal);
    }
  }
}
