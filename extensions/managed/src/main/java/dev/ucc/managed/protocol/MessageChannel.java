package dev.ucc.managed.protocol;

/** One end of a connection, as the rules see it. Neither call blocks or calls back. */
public interface MessageChannel {
  void send(QuorumMessage message);

  void close();
}
