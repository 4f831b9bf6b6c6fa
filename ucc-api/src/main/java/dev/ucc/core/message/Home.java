package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.DeviceCall;

/** What messages need from their team. */
public interface Home {
  String name();

  int rank();

  int worldRank(int rank);

  int teamRank(int worldRank);

  /** Takes hold of the device that a buffer is on, for reading it or for writing it. */
  DeviceCall holdDevice(Buffer buffer, boolean outward);

  /** Fails the team because an operation's memory or data was bad. */
  void broke(Operation operation, Throwable cause);

  /** Fails the team because a thread that waited for an operation was interrupted. */
  void interrupted(Operation operation);
}
