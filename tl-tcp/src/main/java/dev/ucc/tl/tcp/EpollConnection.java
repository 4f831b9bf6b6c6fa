package dev.ucc.tl.tcp;

import io.netty.channel.epoll.LinuxSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A Netty socket. Short data passes through the staging buffer and Netty's own calls. Long native
 * data moves between the caller's segment and the socket, uncopied, once the {@link CopyBuffer}
 * buffer has had its share.
 */
final class EpollConnection extends Connection {
  /** Up to here a copy costs little beside the system call, and spares linking {@link Libc}. */
  private static final int MAX_COPIED_BYTES = 32 * 1024;

  private final LinuxSocket socket;
  private @Nullable Libc libc;

  EpollConnection(LinuxSocket socket, SocketEvents watch, CopyBuffer staging) {
    super(watch, staging);
    this.socket = socket;
  }

  @Override
  boolean finishConnect() throws IOException {
    return socket.finishConnect();
  }

  private Libc libc() {
    if (libc == null) {
      libc = new Libc();
    }
    return libc;
  }

  @Override
  int write(MemorySegment header, MemorySegment body, long offset, int length) throws IOException {
    if (length <= MAX_COPIED_BYTES || !body.isNative()) {
      return super.write(header, body, offset, length);
    } else if (staging.longBytesLeft > 0) {
      return counted(super.write(header, body, offset, length));
    }
    return libc()
        .send(socket.intValue(), staging.segment, stageHeader(header), body, offset, length);
  }

  @Override
  int read(MemorySegment destination, long offset, int length) throws IOException {
    if (length <= MAX_COPIED_BYTES || !destination.isNative() || hasUndelivered()) {
      return super.read(destination, offset, length);
    } else if (staging.longBytesLeft > 0) {
      return counted(super.read(destination, offset, length));
    }
    return libc().receive(socket.intValue(), destination, offset, length);
  }

  private int counted(int bytes) {
    staging.longBytesLeft -= bytes;
    return bytes;
  }

  @Override
  int sendStaged(int bytes) throws IOException {
    return socket.sendAddress(staging.address, 0, bytes);
  }

  @Override
  int receiveStaged(int maxBytes) throws IOException {
    return socket.recvAddress(staging.address, 0, maxBytes);
  }
}
