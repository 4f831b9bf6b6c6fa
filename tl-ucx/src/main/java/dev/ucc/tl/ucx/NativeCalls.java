package dev.ucc.tl.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose arguments and result are integers or pointers.
 *
 * <p>Linking one shape of call takes milliseconds, so all share one, of six 64-bit arguments. On
 * Linux's 64-bit ABIs those travel in registers, and a function ignores the ones that it does not
 * take. The caller narrows a shorter result, whose upper bits mean nothing.
 */
@SuppressWarnings("restricted")
final class NativeCalls {
  private static final int RTLD_LAZY = 1;
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private NativeCalls() {}

  static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(function, a, b, c, d, e, f);
    } catch (RuntimeException | Error thrown) {
      throw thrown;
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  static long call(MemorySegment function, long a, long b, long c) {
    return call(function, a, b, c, 0, 0, 0);
  }

  static long call(MemorySegment function, long a) {
    return call(function, a, 0, 0, 0, 0, 0);
  }

  /** Returns a function of the C library. */
  static MemorySegment libc(String name) {
    return LINKER.defaultLookup().findOrThrow(name);
  }

  /** Loads a library for good, or throws with the system loader's words. */
  static SymbolLookup open(String library) throws IOException {
    MemorySegment lastError = libc("dlerror"); // Looking it up later would clear the error.
    try (Arena arena = Arena.ofConfined()) {
      var _ = call(lastError, 0); // So would linking the first call.
      if (call(libc("dlopen"), arena.allocateFrom(library).address(), RTLD_LAZY, 0) == 0) {
        throw new IOException(text(call(lastError, 0)));
      }
    }
    return SymbolLookup.libraryLookup(library, Arena.global());
  }

  /** Sets one of the process's variables, as native code sees them. */
  static void setVariable(String name, String value, boolean overwrite) {
    try (Arena arena = Arena.ofConfined()) {
      long key = arena.allocateFrom(name).address();
      var _ = call(libc("setenv"), key, arena.allocateFrom(value).address(), overwrite ? 1 : 0);
    }
  }

  static MemorySegment memory(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  static String text(long address) {
    return address == 0 ? "" : memory(address, Long.MAX_VALUE).getString(0);
  }

  /** Returns a C function, for good, that calls a static method with arguments of 64 bits. */
  static long callback(MethodHandle method) {
    var arguments = new ValueLayout[method.type().parameterCount()];
    Arrays.fill(arguments, JAVA_LONG);
    return LINKER
        .upcallStub(method, FunctionDescriptor.ofVoid(arguments), Arena.global())
        .address();
  }
}
