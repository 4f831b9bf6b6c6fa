package dev.ucc.tl.tcp;

import io.netty.channel.epoll.LinuxSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Moves native memory between the caller's segments and a Netty socket's descriptor, uncopied. */
final class EpollConnection extends Connection {
  /** Up to here, a copy and a plain send cost less than a gathering one. */
  private static final int MAX_COPIED_BODY_BYTES = 2 * 1024;

  private final LinuxSocket socket;
  private final Libc libc;

  EpollConnection(LinuxSocket socket, Watch watch, Staging staging, Libc libc) {
    super(watch, staging);
    this.socket = socket;
    this.libc = libc;
  }

  @Override
  boolean finishConnect() throws IOException {
    return socket.finishConnect();
  }

  @Override
  int write(MemorySegment header, MemorySegment body, long offset, int length) throws IOException {
    if (length <= MAX_COPIED_BODY_BYTES || !body.isNative()) {
      return super.write(header, body, offset, length);
    }
    return libc.send(socket.intValue(), staging.segment, stageHeader(header), body, offset, length);
  }

  @Override
  int read(MemorySegment destination, long offset, int length) throws IOException {
    return destination.isNative() && !hasUndelivered()
        ? libc.receive(socket.intValue(), destination, offset, length)
        : super.read(destination, offset, length);
  }

  @Override
  int sendStaged(int bytes) throws IOException {
    return libc.send(socket.intValue(), staging.segment, bytes);
  }

  @Override
  int receiveStaged(int maxBytes) throws IOException {
    return libc.receive(socket.intValue(), staging.segment, 0, maxBytes);
  }
}
