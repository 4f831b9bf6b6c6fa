package dev.ucc.core.message;

import java.lang.foreign.MemorySegment;

/** A message on its way out. */
final class Send extends MessageOperation {
  private final MemorySegment memory;

  Send(PostOffice office, MemorySegment memory, int destination, int tag, boolean confined) {
    super(office, destination, tag, confined);
    this.memory = memory;
  }

  @Override
  public MemorySegment memory() {
    return memory;
  }

  @Override
  public String describe() {
    return "send to rank " + peer + " on " + office.home().name();
  }

  @Override
  public String need() {
    return "receiving rank " + office.home().rank() + "'s message with " + tagText();
  }

  @Override
  public boolean survivesClose(int rank, long messagesSent) {
    return false;
  }
}
