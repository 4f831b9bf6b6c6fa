package dev.ucc.core.message;

import java.util.ArrayList;
import java.util.List;

/** Owns a transfer, and notes what happens to it. */
final class Recorder implements Transfer.Owner {
  /** Label 1 of each message that was matched. */
  final List<Long> matched = new ArrayList<>();

  int finished;
  Throwable fault;

  @Override
  public boolean mayTouch() {
    return true;
  }

  @Override
  public long accept(Receive receive, Envelope message) {
    matched.add(message.label1);
    return Math.min(receive.bytes, message.length);
  }

  @Override
  public void moved() {}

  @Override
  public void finished() {
    finished++;
  }

  @Override
  public void broke(Throwable cause) {
    fault = cause;
  }
}
