package dev.ucc.monitor;

/** A rank that can say what it is doing. */
public interface Inspectable {
  /** Any thread may call this. It takes at most a fraction of a second, whatever the rank does. */
  RankState inspect(boolean withStacks);
}
