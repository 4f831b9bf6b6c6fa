package dev.ucc.core.message;

import dev.ucc.core.job.LoadedTransport;

/** What links need from the rest of the context. */
public interface PeerDirectory {
  /** Returns whether a transport can join this rank to a peer. Both give the same answer. */
  boolean joins(LoadedTransport carrier, int peer);

  boolean sharesHost(int peer);

  /** Passes a note to the peer's {@link LinkTable#told}, by way of the store. */
  void tell(int peer, byte[] note);

  /** Reports that a peer can no longer be reached. */
  void lost(int peer, String how);

  /** Reports that a pair uses a worse transport than it should. */
  void fellBack(LoadedTransport failed, LoadedTransport used, int peer, String reason);
}
