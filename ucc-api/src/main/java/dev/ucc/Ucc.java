package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.core.context.LocalJob;
import dev.ucc.core.context.Startup;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where a program starts.
 *
 * {@snippet :
 * try (Context context = Ucc.init()) {
 *   context.world().allreduce(Buffer.of(gradients), ReduceOp.AVG);
 * }
 * }
 */
// A lambda takes the subinterface, which acts the same unless a checked exception is thrown.
@SuppressWarnings({"overloads", "FunctionalInterfaceClash", "FunctionalInterfaceMethodChanged"})
public final class Ucc {
  private Ucc() {}

  /**
   * Joins the launcher's job, and returns once all ranks have. Without a launcher, the world is a
   * team of one.
   *
   * @throws ConfigException if a setting is bad, or differs between ranks that must agree on it
   */
  public static Context init() {
    return builder().build();
  }

  /** Returns a builder, for settings in code or for ranks that no launcher started. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Runs ranks as threads of this JVM, over the real transports, and waits for them. The first
   * failure aborts and interrupts the other ranks, and is rethrown.
   */
  public static void runLocal(int ranks, Consumer<Team> body) {
    builder().runLocal(ranks, body);
  }

  /** As {@link #runLocal(int, Consumer)}, for a body that may throw checked exceptions. */
  public static void runLocal(int ranks, Body body) {
    builder().runLocal(ranks, body);
  }

  /**
   * What each rank of a local run does. A checked exception is rethrown as a {@link UccException}'s
   * cause.
   */
  @FunctionalInterface
  public interface Body extends Consumer<Team> {
    /** Runs one rank. */
    void run(Team world) throws Exception;

    @Override
    default void accept(Team world) {
      Computation<Boolean> whole =
          team -> {
            run(team);
            return true;
          };
      var _ = whole.apply(world);
    }
  }

  /**
   * As {@link Body}, with a result.
   *
   * @param <T> the type of a rank's result
   */
  @FunctionalInterface
  public interface Computation<T extends @Nullable Object> extends Function<Team, T> {
    /** Runs one rank, and returns its result. */
    T run(Team world) throws Exception;

    @Override
    default T apply(Team world) {
      try {
        return run(world);
      } catch (RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new UccException("runLocal: a rank threw " + e, e);
      }
    }
  }

  /** Collects how to start. Not thread-safe. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> defaults = new LinkedHashMap<>();
    private final Map<String, IntFunction<String>> settingsByRank = new LinkedHashMap<>();
    private final List<Transport> transports = new ArrayList<>();
    private Startup.@Nullable Meeting meeting;

    private Builder() {}

    /**
     * Gives a setting, such as {@code UCC_TLS} or {@code ucc.tls}. It beats system properties, the
     * environment and the file.
     */
    public Builder set(String name, String value) {
      settings.put(given(name, "set: the name"), given(value, "set: the value"));
      return this;
    }

    /**
     * Gives a setting another default, as a library on top of this one may. Everything else beats
     * it: {@link #set}, system properties, the environment and the file.
     */
    public Builder setDefault(String name, String value) {
      defaults.put(given(name, "setDefault: the name"), given(value, "setDefault: the value"));
      return this;
    }

    /** Gives a setting that depends on the rank, such as {@code UCC_HOST_ID}, for local runs. */
    public Builder setByRank(String name, IntFunction<String> value) {
      settingsByRank.put(given(name, "setByRank: the name"), given(value, "setByRank: the value"));
      return this;
    }

    /** Adds a transport to those that are found, or replaces the one of the same name. */
    public Builder transport(Transport transport) {
      transports.add(given(transport, "transport: the transport"));
      return this;
    }

    /**
     * Makes this one of {@code size} ranks that the caller has started, whatever a launcher says.
     *
     * @param allgather returns all ranks' values in rank order. It is called once and carries the
     *     job's secret, so it should be private to the job.
     */
    public Builder join(int rank, int size, Function<byte[], List<byte[]>> allgather) {
      given(allgather, "join: the allgather");
      meeting =
          new Startup.Meeting(
              rank, size, own -> given(allgather.apply(own), "init: what the allgather returned"));
      return this;
    }

    /** Joins the job, as {@link Ucc#init} does. */
    public Context build() {
      if (!settingsByRank.isEmpty()) {
        throw new IllegalArgumentException("build: setByRank is for runLocal and callLocal only");
      }
      return Startup.join(settings, defaults, transports, meeting);
    }

    /** As {@link Ucc#runLocal}, with this builder's settings and transports. */
    public void runLocal(int ranks, Consumer<Team> body) {
      given(body, "runLocal: the body");
      callLocal(
          ranks,
          team -> {
            body.accept(team);
            return true;
          });
    }

    /** As {@link #runLocal(int, Consumer)}, for a body that may throw checked exceptions. */
    public void runLocal(int ranks, Body body) {
      runLocal(ranks, (Consumer<Team>) body);
    }

    /** As {@link #callLocal(int, Function)}, for a body that may throw checked exceptions. */
    public <T extends @Nullable Object> List<T> callLocal(int ranks, Computation<T> body) {
      return callLocal(ranks, (Function<Team, T>) body);
    }

    /** As {@link #runLocal}, and returns each rank's result, in rank order. */
    public <T extends @Nullable Object> List<T> callLocal(int ranks, Function<Team, T> body) {
      if (meeting != null) {
        throw new IllegalArgumentException("runLocal: it starts its own ranks, so it cannot join");
      }
      return LocalJob.run(
          ranks, this::settingsOf, defaults, transports, given(body, "callLocal: the body"));
    }

    private Map<String, String> settingsOf(int rank) {
      Map<String, String> all = new LinkedHashMap<>(settings);
      settingsByRank.forEach(
          (name, value) ->
              all.put(name, given(value.apply(rank), "setByRank: " + name + " of rank " + rank)));
      return all;
    }
  }
}
