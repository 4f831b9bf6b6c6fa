package mpi;

import dev.ucc.mpi.core.MpiError;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program has put on a communicator or a datatype. Thread-safe. */
final class Attributes {
  private static final int FIRST_KEY = 100;
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_KEY);
  private static final Set<Integer> LIVE_KEYS = ConcurrentHashMap.newKeySet();

  private final Map<Integer, Object> values = Collections.synchronizedMap(new HashMap<>());

  static int createKey() {
    int key = NEXT_KEY.getAndIncrement();
    LIVE_KEYS.add(key);
    return key;
  }

  static boolean freeKey(int key) {
    return LIVE_KEYS.remove(live(key));
  }

  private static int live(int key) {
    if (!LIVE_KEYS.contains(key)) {
      throw new MpiError(MPI.ERR_KEYVAL, "the key " + key + " is predefined, freed or unknown");
    }
    return key;
  }

  @Nullable Object get(int key) {
    return values.get(live(key));
  }

  @Nullable Object set(int key, Object value) {
    return values.put(live(key), value);
  }

  @Nullable Object delete(int key) {
    return values.remove(live(key));
  }

  /** Returns the value of a predefined key, or else as {@link #get}. */
  @Nullable Object getOfCommunicator(int key, int worldSize) {
    return switch (key) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      case MPI.WTIME_IS_GLOBAL, MPI.APPNUM -> 0;
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      case MPI.UNIVERSE_SIZE -> worldSize;
      default -> get(key);
    };
  }

  void copyFrom(Attributes other) {
    synchronized (other.values) {
      values.putAll(other.values);
    }
  }
}
