package dev.ucc.tl.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.jit.NotInlined;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Copies from another process's memory with {@code process_vm_readv}, where Linux allows it. */
final class PeerReader {
  private static final long LOCAL = 0;
  private static final long REMOTE = 16;
  private static final long COOKIE = 32;
  private static final long ANSWER = 40;

  /** What a rank shows its peers, for them to try whether they can read its memory. */
  record Sample(long namespace, long pid, long address, long value) {
    static final int BYTES = 4 * Long.BYTES;

    static Sample read(ByteBuffer in) {
      return new Sample(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }

    ByteBuffer write(ByteBuffer out) {
      return out.putLong(namespace).putLong(pid).putLong(address).putLong(value);
    }
  }

  /** Linking takes time, so it waits for the first use. */
  private static final class Native {
    // The last argument is the destination. The function ignores it, but passing it makes the JVM
    // hold its arena open during the call.
    static final @Nullable MethodHandle READV = link();

    @SuppressWarnings("restricted") // Only used where native access is enabled.
    private static @Nullable MethodHandle link() {
      Linker linker = Linker.nativeLinker();
      FunctionDescriptor type =
          FunctionDescriptor.of(
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              ValueLayout.ADDRESS);
      MemorySegment function = linker.defaultLookup().find("process_vm_readv").orElse(null);
      return function == null ? null : linker.downcallHandle(function, type);
    }
  }

  private final SharedMemory words = new SharedMemory(Arena.ofAuto().allocate(48, 16));
  private final boolean enabled;

  PeerReader() {
    enabled = PeerReader.class.getModule().isNativeAccessEnabled();
    words.set(COOKIE, ThreadLocalRandom.current().nextLong());
  }

  static String describe() {
    PeerReader reader = new PeerReader();
    try {
      return !reader.enabled
          ? "off, since it needs --enable-native-access"
          : reader.canRead(reader.sample())
              ? "on, between ranks that may trace each other"
              : "off, since the system refuses it";
    } catch (IOException e) {
      return "off: " + e.getMessage();
    }
  }

  Sample sample() {
    return new Sample(
        namespace(),
        ProcessHandle.current().pid(),
        words.bytes.address() + COOKIE,
        words.get(COOKIE));
  }

  private static long namespace() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString().hashCode();
    } catch (IOException e) {
      return 0;
    }
  }

  /** Tries a peer's sample. In another pid namespace its pid would name some other process. */
  boolean canRead(Sample peer) throws IOException {
    return enabled
        && peer.namespace() == namespace()
        && Native.READV != null
        && read(peer.pid(), peer.address(), words.bytes, ANSWER, Long.BYTES)
        && words.get(ANSWER) == peer.value();
  }

  /** Copies to native memory, and returns whether all of it was read. */
  @NotInlined
  boolean read(long pid, long address, MemorySegment to, long offset, long bytes)
      throws IOException {
    Objects.checkFromIndexSize(offset, bytes, to.byteSize());
    words.set(LOCAL, to.address() + offset);
    words.set(LOCAL + 8, bytes);
    words.set(REMOTE, address);
    words.set(REMOTE + 8, bytes);
    long vectors = words.bytes.address();
    try {
      MethodHandle readv = Objects.requireNonNull(Native.READV);
      return (long) readv.invokeExact(pid, vectors + LOCAL, 1L, vectors + REMOTE, 1L, 0L, to)
          == bytes;
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IOException(e);
    }
  }
}
