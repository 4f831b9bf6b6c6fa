package dev.ucc.djl;

/** A trainer that knows whether it is the one rank that logs and saves. */
interface Leader {
  boolean isLeader();
}
