package dev.ucc.config;

import dev.ucc.spi.Encryption;
import dev.ucc.spi.Setting;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The settings that belong to no transport. */
public final class CoreSettings {
  /** Limits the transports. */
  public static final Setting<TransportFilter> TLS =
      Setting.of(
          "UCC_TLS",
          "all",
          "The transports to choose from: all, a list such as shm,tcp, or ^ and a list of those to leave out.",
          TransportFilter::parse);

  /** As {@link #CONFIG_FILE}: {@code ucc.conf} in the home folder, if it is there. */
  public static final String HOME_FILE = "auto";

  /** Names the file of settings. As in the native UCC, an empty value means none. */
  public static final Setting<String> CONFIG_FILE =
      Setting.of(
          "UCC_CONFIG_FILE",
          HOME_FILE,
          "The file of settings: a path, auto for ucc.conf in the home folder, or empty for none.",
          Function.identity());

  /** Bounds every wait; {@code never} gives the duration of {@link ChronoUnit#FOREVER}. */
  public static final Setting<Duration> TIMEOUT =
      Setting.ofDuration(
          "UCC_TIMEOUT",
          "10m",
          "How long to wait for other ranks before failing, such as 500ms, 30s, 1.5m, 2h or never.");

  /** When a wait is logged. */
  public static final Setting<Duration> WARN_AFTER =
      Setting.ofDuration(
          "UCC_WARN_AFTER",
          "1m",
          "How long to wait for other ranks before logging, once, which are missing; a time or never.");

  /** When a silent host counts as lost. */
  public static final Setting<Duration> HOST_TIMEOUT =
      Setting.ofDuration(
          "UCC_HOST_TIMEOUT",
          "1m",
          "How long a host's kernel may be silent before its ranks count as lost; a time or never. Under uccrun, --host-timeout says that.");

  /** Which connections use TLS. */
  public static final Setting<Encryption> ENCRYPT =
      Setting.of(
              "UCC_ENCRYPT",
              "auto",
              "Which connections of tcp, the store and the lighthouse are encrypted: auto for those that leave their host, yes for all, or no. With yes, a transport that cannot encrypt stays within a host.",
              CoreSettings::parseEncryption)
          .agreed();

  /** What small messages may take at one receiver, from all of a team's members together. */
  public static final Setting<Long> SEND_AHEAD =
      Setting.ofBytes(
          "UCC_SEND_AHEAD",
          "0",
          "How many bytes of a team's small messages may wait at one rank before senders are held back, if that is more than the usual window; at most a sixteenth of the heap is used.",
          0,
          1L << 40);

  /** The level at which each call is logged. */
  public static final Setting<Level> COLL_TRACE =
      Setting.of(
          "UCC_COLL_TRACE",
          "off",
          "The level at which to log each call with its size, transport and algorithm: off, info, debug or trace.",
          CoreSettings::parseLevel);

  /** Names the file of the job's timeline; empty for none. */
  public static final Setting<String> TRACE_FILE =
      text(
          "UCC_TRACE_FILE",
          "A file to which the launcher, or else rank 0, writes the job's timeline at its end.");

  /** Whether a profile is made. */
  public static final Setting<Boolean> PROFILE =
      Setting.ofBoolean(
          "UCC_PROFILE",
          "no",
          "Whether the launcher, or else rank 0, shows at the end how long the calls took, and who arrived last.");

  /** Whether {@code ucc status} can find the job. */
  public static final Setting<Boolean> STATUS =
      Setting.ofBoolean(
          "UCC_STATUS",
          "yes",
          "Whether ucc status finds the job by itself, through a private file that holds its address and secret.");

  /** Whether any operation can time out. */
  public static final Setting<Boolean> DEADLINES =
      Setting.ofBoolean(
          "UCC_DEADLINES",
          "yes",
          "With no, nothing on a team times out or warns of a wait, whatever the program sets. It is for debuggers.");

  /** Overrides the host's identity; empty for the machine's own. */
  public static final Setting<String> HOST_ID =
      text(
          "UCC_HOST_ID",
          "Ranks with the same value count as being on one host. By default it is the machine's own identity.");

  /** This process's rank, from a launcher. */
  public static final Setting<String> RANK =
      text("UCC_RANK", "This process's rank, from 0. The launcher sets it.");

  /** The number of ranks, from a launcher. */
  public static final Setting<String> WORLD_SIZE =
      text("UCC_WORLD_SIZE", "The number of ranks in the job. The launcher sets it.");

  /** This process's rank on its host, from a launcher. */
  public static final Setting<String> LOCAL_RANK =
      text("UCC_LOCAL_RANK", "This process's rank among those on its host. The launcher sets it.");

  /** Where the ranks meet, from a launcher. */
  public static final Setting<String> RENDEZVOUS =
      text(
          "UCC_RENDEZVOUS",
          "Where the ranks find each other: host:port of rank 0, or a shared folder. uccrun sets it.");

  /** The job's secret, from a launcher. Never show or quote its value. */
  public static final Setting<String> SECRET =
      text("UCC_SECRET", "Proves membership of the job, and is never shown. The launcher sets it.");

  /** Names a file that holds the secret; empty if unset. */
  public static final Setting<String> SECRET_FILE =
      text("UCC_SECRET_FILE", "A file that holds the secret, for when UCC_SECRET is not set.");

  /** Not empty if the store at {@link #RENDEZVOUS} is a launcher's. */
  public static final Setting<String> LAUNCHER =
      text(
          "UCC_LAUNCHER",
          "Says that the launcher holds the job's store at UCC_RENDEZVOUS. Only uccrun sets it.");

  /** Where managed training finds its lighthouse, as {@code host:port}; empty if unset. */
  public static final Setting<String> LIGHTHOUSE =
      text(
          "UCC_LIGHTHOUSE",
          "Where managed training finds its lighthouse, as host:port. The launcher sets it.");

  /** How often a launcher has restarted this rank. */
  public static final Setting<Integer> RESTART_COUNT =
      Setting.of(
          "UCC_RESTART_COUNT",
          "0",
          "How often this rank has been restarted. The launcher sets it.",
          CoreSettings::parseCount);

  /** All of the above. */
  public static final List<Setting<?>> ALL =
      List.of(
          TLS,
          CONFIG_FILE,
          TIMEOUT,
          WARN_AFTER,
          HOST_TIMEOUT,
          ENCRYPT,
          SEND_AHEAD,
          COLL_TRACE,
          TRACE_FILE,
          PROFILE,
          STATUS,
          DEADLINES,
          HOST_ID,
          RANK,
          WORLD_SIZE,
          LOCAL_RANK,
          RENDEZVOUS,
          SECRET,
          SECRET_FILE,
          LAUNCHER,
          LIGHTHOUSE,
          RESTART_COUNT);

  /** Those that are needed before there is a team, and so cannot depend on its shape. */
  static final List<Setting<?>> BEFORE_TEAMS =
      List.of(
          CONFIG_FILE,
          HOST_TIMEOUT,
          ENCRYPT,
          TRACE_FILE,
          PROFILE,
          STATUS,
          HOST_ID,
          RANK,
          WORLD_SIZE,
          LOCAL_RANK,
          RENDEZVOUS,
          SECRET,
          SECRET_FILE,
          LAUNCHER,
          LIGHTHOUSE,
          RESTART_COUNT);

  private CoreSettings() {}

  private static Setting<String> text(String name, String help) {
    return Setting.of(name, "", help, Function.identity());
  }

  private static Encryption parseEncryption(String text) {
    if (text.strip().equalsIgnoreCase("auto")) {
      return Encryption.AUTO;
    }
    try {
      return STATUS.parse(text) ? Encryption.YES : Encryption.NO; // Any spelling of a switch.
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected auto, yes or no", e);
    }
  }

  private static int parseCount(String text) {
    long count = Words.number(text.strip());
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("expected a whole number from 0");
    }
    return (int) count;
  }

  private static Level parseLevel(String text) {
    // The other names are those of the native UCC, which logs calls from info on.
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "off", "fatal", "error", "warn", "warning", "diag" -> Level.OFF;
      case "info" -> Level.INFO;
      case "debug" -> Level.DEBUG;
      case "trace", "req", "data", "async", "func", "poll" -> Level.TRACE;
      default -> throw new IllegalArgumentException("expected off, info, debug or trace");
    };
  }
}
