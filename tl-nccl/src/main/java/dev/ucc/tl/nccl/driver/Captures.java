package dev.ucc.tl.nccl.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.function.IntSupplier;
import jcuda.driver.CUresult;
import jcuda.driver.CUstreamCaptureMode;

/**
 * Keeps out of the way of CUDA graphs that the program is capturing. JCuda cannot ask whether a
 * stream is capturing, so these calls go straight to the driver. Call {@link Driver#init} first.
 */
@SuppressWarnings("restricted")
public final class Captures {
  private static final SymbolLookup CUDA =
      SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
  private static final MethodHandle IS_CAPTURING = bind("cuStreamIsCapturing", JAVA_LONG, ADDRESS);
  private static final MethodHandle EXCHANGE_MODE =
      bind("cuThreadExchangeStreamCaptureMode", ADDRESS);

  private Captures() {}

  private static MethodHandle bind(String name, MemoryLayout... arguments) {
    return Linker.nativeLinker()
        .downcallHandle(CUDA.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, arguments));
  }

  /**
   * Throws an {@link IllegalArgumentException} if work on a stream would join or spoil a capture.
   * The context must be current.
   */
  public static void refuse(long stream) throws DriverException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      int result = Libraries.run(() -> (int) IS_CAPTURING.invokeExact(stream, status));
      if (result == CUresult.CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) {
        throw refusal("the default stream is ordered with a stream that");
      }
      Driver.check("cuStreamIsCapturing", result);
      if (status.get(JAVA_INT, 0) != 0) {
        throw refusal("the stream 0x%x".formatted(stream));
      }
    }
  }

  private static IllegalArgumentException refusal(String subject) {
    return new IllegalArgumentException(
        subject
            + " is capturing a CUDA graph, which cannot hold this call; make it before or after the capture, or on another stream");
  }

  /**
   * Makes a query, an allocation or a free, and returns its {@code CUresult}. In a thread's default
   * mode these would spoil any capture in the process, whatever they are about.
   */
  public static int beside(IntSupplier call) throws DriverException {
    int mode = exchangeMode(CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED);
    try {
      return Driver.result(call);
    } finally {
      exchangeMode(mode);
    }
  }

  /** Lets this thread make any call during a capture, for good. */
  public static void relaxThread() throws DriverException {
    exchangeMode(CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED);
  }

  private static int exchangeMode(int mode) throws DriverException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment word = arena.allocateFrom(JAVA_INT, mode);
      Driver.check(
          "cuThreadExchangeStreamCaptureMode",
          Libraries.run(() -> (int) EXCHANGE_MODE.invokeExact(word)));
      return word.get(JAVA_INT, 0);
    }
  }
}
