package dev.ucc.managed.quorum;

/** One end of a connection, as the rules see it. Neither call blocks or calls back. */
interface Line {
  void send(Message message);

  void close();
}
