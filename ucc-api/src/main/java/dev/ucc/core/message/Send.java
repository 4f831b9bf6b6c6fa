package dev.ucc.core.message;

import dev.ucc.Buffer;

/** A message on its way out. */
final class Send extends MessageOperation {

  Send(PostOffice office, Buffer buffer, int destination, int tag, boolean confined) {
    super(office, buffer, destination, tag, confined);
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
