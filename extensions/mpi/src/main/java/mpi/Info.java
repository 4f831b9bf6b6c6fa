package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hints, as keys with values. The calls that take hints need none, and ignore them. */
@SuppressWarnings("AvoidCommonTypeNames") // The name is MPI's.
public final class Info implements Freeable, Cloneable {
  static final Info NULL = new Info(null);

  private @Nullable Map<String, String> hints;

  /** Creates an empty set of hints. */
  public Info() throws MPIException {
    this(new LinkedHashMap<>());
    Raise.unlessRunning();
  }

  private Info(@Nullable Map<String, String> hints) {
    this.hints = hints;
  }

  static Info empty() {
    return new Info(new LinkedHashMap<>());
  }

  /** Copies another's hints, if it has any. */
  void addAll(@Nullable Info other) {
    Map<String, String> added = other == null ? Map.of() : other.copy();
    synchronized (this) {
      Objects.requireNonNull(hints).putAll(added);
    }
  }

  private synchronized Map<String, String> copy() {
    return hints == null ? Map.of() : new LinkedHashMap<>(hints);
  }

  synchronized void clear() {
    Objects.requireNonNull(hints).clear();
  }

  /** Adds or replaces a hint. */
  public synchronized void set(String key, String value) throws MPIException {
    if (key == null || key.isEmpty()) {
      throw bad(MPI.ERR_INFO_KEY, "set: the key is null or empty");
    } else if (value == null) {
      throw bad(MPI.ERR_INFO_VALUE, "set: the value is null");
    }
    hints().put(key, value);
  }

  /** Returns a key's value, or null if it has none. */
  public synchronized @Nullable String get(String key) throws MPIException {
    return hints().get(key);
  }

  /** Removes a hint, which must be there. */
  public synchronized void delete(String key) throws MPIException {
    if (hints().remove(key) == null) {
      throw bad(MPI.ERR_INFO_NOKEY, "delete: there is no key " + key);
    }
  }

  /** Returns the number of hints. */
  public synchronized int size() throws MPIException {
    return hints().size();
  }

  /** Returns a key by its place, from 0. */
  public synchronized String getKey(int index) throws MPIException {
    if (index < 0 || index >= size()) {
      throw bad(MPI.ERR_ARG, "getKey: index " + index + " is outside these " + size() + " keys");
    }
    return List.copyOf(hints().keySet()).get(index);
  }

  /** Returns a copy. */
  public synchronized Info dup() throws MPIException {
    return new Info(new LinkedHashMap<>(hints()));
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Info clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Makes this a null object. */
  @Override
  public synchronized void free() throws MPIException {
    hints().clear();
    hints = null;
  }

  /** Returns whether this is {@link MPI#INFO_NULL}, or was freed. */
  public synchronized boolean isNull() {
    return hints == null;
  }

  private Map<String, String> hints() throws MPIException {
    if (hints == null) {
      throw bad(MPI.ERR_INFO, "the Info is null, or has been freed");
    }
    return hints;
  }

  private static MPIException bad(int errorClass, String problem) {
    return Raise.error(errorClass, problem);
  }
}
