package dev.ucc.tl.nccl.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Loads native libraries, and says why one does not load, which the JDK keeps to itself. */
@SuppressWarnings("restricted")
public final class Libraries {
  private static final int RTLD_LAZY = 1;

  private Libraries() {}

  /**
   * Loads a library by its path or its name, for good.
   *
   * @param advice what to do if that fails
   */
  public static SymbolLookup open(String library, String advice) throws IOException {
    try {
      return SymbolLookup.libraryLookup(library, Arena.global());
    } catch (IllegalArgumentException e) {
      throw new IOException("cannot load " + library + loadersReason(library) + "; " + advice, e);
    } catch (IllegalCallerException e) {
      throw new IOException("the JVM denies native access; pass --enable-native-access", e);
    }
  }

  /** Tries once more, to hear the system loader's words. */
  private static String loadersReason(String library) {
    try (Arena arena = Arena.ofConfined()) {
      MethodHandle dlopen = function("dlopen", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
      MethodHandle dlerror = function("dlerror", FunctionDescriptor.of(ADDRESS));
      // Linking a call may look up symbols, which clears the error. The second round links nothing.
      MemorySegment error = MemorySegment.NULL;
      for (int round = 0; round < 2; round++) {
        MemorySegment _ =
            (MemorySegment) dlopen.invokeExact(arena.allocateFrom(library), RTLD_LAZY);
        error = (MemorySegment) dlerror.invokeExact();
      }
      return error.address() == 0 ? "" : " (" + text(error).replace(library + ": ", "") + ")";
    } catch (Throwable e) {
      return ""; // The failure is reported all the same.
    }
  }

  /** Returns a function of the C library. */
  public static MethodHandle function(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  /** A call of a native function, which declares more than it can throw. */
  public interface Downcall {
    /** Makes the call. */
    int invoke() throws Throwable;
  }

  /** Makes a call, and returns its result. */
  public static int run(Downcall call) {
    try {
      return call.invoke();
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns what to throw for what a downcall has thrown. */
  public static RuntimeException unchecked(Throwable e) {
    return e instanceof RuntimeException plain ? plain : new IllegalStateException(e);
  }

  /**
   * Returns a C string, or nothing for a null pointer. Each byte is read once, because NCCL's
   * threads may rewrite its last error meanwhile, and put the end in a new place.
   */
  public static String text(MemorySegment string) {
    if (string.address() == 0) {
      return "";
    }
    MemorySegment all = string.reinterpret(Long.MAX_VALUE);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (byte next; (next = all.get(JAVA_BYTE, bytes.size())) != 0; ) {
      bytes.write(next);
    }
    return bytes.toString(UTF_8).strip();
  }
}
