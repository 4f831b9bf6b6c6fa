package dev.ucc.tl.tcp;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.jit.NotInlined;
import io.netty.channel.unix.Errors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The two system calls that move long data, on 64-bit Linux, for non-blocking sockets. The caller
 * checks ranges.
 *
 * <p>A slice would be an allocation, so memory is passed as a number, and its segment goes along as
 * a last argument that the function ignores. The JVM thus checks the segment's arena and holds it
 * open during the call. Both share one shape, since linking a shape is slow.
 *
 * <pre>
 * message:  0 msghdr (16 iov, 24 iovlen)   56 iovec: base, length   72 iovec: base, length
 * </pre>
 */
final class Libc {
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int EINTR = 4;
  private static final int EAGAIN = 11;

  private static final int IOV = 16;
  private static final int IOV_COUNT = 24;
  private static final int FIRST_BASE = 56;
  private static final int FIRST_LENGTH = 64;
  private static final int SECOND_BASE = 72;
  private static final int SECOND_LENGTH = 80;
  private static final long MESSAGE_BYTES = 88;

  private static final int ERRNO =
      (int) Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));

  @SuppressWarnings("restricted") // Backend has checked that native access is allowed.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, ADDRESS),
              Linker.Option.captureCallState("errno"));

  private static final MemorySegment RECV = find("recv");

  private static final MemorySegment SENDMSG = find("sendmsg");

  private final MemorySegment callState;
  private final MemorySegment message;

  /** The message's words. A segment's own accessors are slow to link and to compile. */
  private final ByteBuffer words;

  private final ByteBuffer errors;

  Libc() {
    Arena arena = Arena.ofAuto();
    callState = arena.allocate(Linker.Option.captureStateLayout());
    errors = callState.asByteBuffer().order(ByteOrder.nativeOrder());
    message = arena.allocate(MESSAGE_BYTES, Long.BYTES);
    words = message.asByteBuffer().order(ByteOrder.nativeOrder());
    words.putLong(IOV, message.address() + FIRST_BASE);
    words.putLong(IOV_COUNT, 2);
  }

  /** Returns the bytes received, 0 if none have arrived, or -1 at the end of the stream. */
  int receive(int fd, MemorySegment destination, long offset, int length) throws IOException {
    long result = call(RECV, fd, destination.address() + offset, length, 0, destination);
    return result == 0 ? -1 : count("recv", result);
  }

  /** Sends two ranges at once. The first is the start of a segment that nobody can close. */
  int send(int fd, MemorySegment head, int headBytes, MemorySegment body, long offset, int length)
      throws IOException {
    words.putLong(FIRST_BASE, head.address());
    words.putLong(FIRST_LENGTH, headBytes);
    words.putLong(SECOND_BASE, body.address() + offset);
    words.putLong(SECOND_LENGTH, length);
    try {
      return count("sendmsg", call(SENDMSG, fd, message.address(), MSG_NOSIGNAL, 0, body));
    } finally {
      Reference.reachabilityFence(head);
      Reference.reachabilityFence(message);
    }
  }

  @NotInlined
  private long call(
      MemorySegment function, int fd, long second, long third, int fourth, MemorySegment held) {
    try {
      return (long) CALL.invokeExact(function, callState, fd, second, third, fourth, held);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("a downcall throws no checked exception", e);
    }
  }

  private int count(String function, long result) throws IOException {
    if (result >= 0) {
      return (int) result;
    }
    int errno = errors.getInt(ERRNO);
    if (errno == EAGAIN || errno == EINTR) {
      return 0;
    }
    throw Errors.newIOException(function, -errno);
  }

  private static MemorySegment find(String function) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(function);
  }
}
