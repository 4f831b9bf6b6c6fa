package dev.ucc.kit;

import dev.ucc.spi.Link;
import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A link that acts as another. See {@link ForwardingTransport}. */
public class ForwardingLink implements Link {
  private final Link real;

  /** Forwards to a link. */
  public ForwardingLink(Link real) {
    this.real = real;
  }

  @Override
  public boolean open() throws IOException {
    return real.open();
  }

  @Override
  public int maxBodyBytes() {
    return real.maxBodyBytes();
  }

  @Override
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    return real.write(header, body, offset, length);
  }

  @Override
  public boolean flush() throws IOException {
    return real.flush();
  }

  @Override
  public Optional<MessageLink> messages() {
    return real.messages();
  }

  @Override
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    return real.read(destination, offset, length);
  }

  @Override
  public boolean ready() {
    return real.ready();
  }

  @Override
  public boolean isReadByPeer() {
    return real.isReadByPeer();
  }

  @Override
  public boolean readPeer(long address, MemorySegment destination, long offset, long length)
      throws IOException {
    return real.readPeer(address, destination, offset, length);
  }

  @Override
  public boolean hasCheapReads() {
    return real.hasCheapReads();
  }

  @Override
  public void close() {
    real.close();
  }
}
