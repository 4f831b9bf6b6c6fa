package dev.ucc.core.context;

import java.io.Closeable;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank of a {@link LocalJob}, as its thread and the threads that that starts see it. */
public final class LocalRank {
  private static final InheritableThreadLocal<@Nullable LocalRank> CURRENT =
      new InheritableThreadLocal<>();

  private final int rank;
  private final int size;
  private final Map<Class<?>, Closeable> shared;
  private volatile @Nullable Throwable success;
  private volatile boolean over;

  /** Takes a concurrent map that all ranks share, and whose values the job closes. */
  LocalRank(int rank, int size, Map<Class<?>, Closeable> shared) {
    this.rank = rank;
    this.size = size;
    this.shared = shared;
  }

  /** Returns the rank that the current thread works for, if its body still runs. */
  public static @Nullable LocalRank current() {
    LocalRank current = CURRENT.get();
    return current == null || current.over ? null : current;
  }

  void begin() {
    CURRENT.set(this);
  }

  void end() {
    over = true;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  /** Returns the job's one object of a type, which the first caller makes. */
  public <T extends Closeable> T shared(Class<T> type, Supplier<T> factory) {
    return type.cast(shared.computeIfAbsent(type, _ -> factory.get()));
  }

  /** Says that this rank has not failed if its body ends with that throwable. */
  public void endQuietlyOn(Throwable thrown) {
    success = thrown;
  }

  boolean isSuccess(Throwable thrown) {
    return thrown.equals(success);
  }
}
