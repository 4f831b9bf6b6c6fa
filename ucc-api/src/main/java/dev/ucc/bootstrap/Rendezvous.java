package dev.ucc.bootstrap;

import dev.ucc.ConfigException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Who this rank is, and how it reaches the job's store. */
public final class Rendezvous {
  private static final Duration HOLD_AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Duration HOLD_SLICE = Duration.ofMillis(50);

  private final int rank;
  private final int size;
  private final List<InetSocketAddress> addresses;
  private final String secret;
  private final @Nullable StoreServer heldStore;
  private final int holder;
  private final boolean oneMachine;

  Rendezvous(
      int rank,
      int size,
      List<InetSocketAddress> addresses,
      String secret,
      @Nullable StoreServer heldStore,
      int holder) {
    this(rank, size, addresses, secret, heldStore, holder, areLoopback(addresses));
  }

  private Rendezvous(
      int rank,
      int size,
      List<InetSocketAddress> addresses,
      String secret,
      @Nullable StoreServer heldStore,
      int holder,
      boolean oneMachine) {
    this.oneMachine = oneMachine;
    this.rank = rank;
    this.size = size;
    this.addresses = addresses;
    this.secret = secret;
    this.heldStore = heldStore;
    this.holder = holder;
  }

  /** Returns the way to a store that rank 0 holds, and which that rank gives here. */
  public static Rendezvous atRankZero(
      int rank,
      int size,
      List<InetSocketAddress> addresses,
      String secret,
      @Nullable StoreServer store) {
    return new Rendezvous(rank, size, addresses, secret, store, 0);
  }

  /** Returns the same, once the ranks have said whether they all share one network. */
  public Rendezvous withOneMachine(boolean shared) {
    return new Rendezvous(rank, size, addresses, secret, heldStore, holder, shared);
  }

  /** Returns the way for a thread of this process to join a store. */
  public static Rendezvous inProcess(StoreServer store, int rank) {
    return new Rendezvous(
        rank, store.size(), List.of(store.addresses().getFirst()), store.secret(), null, -1);
  }

  /** Returns the way to a launcher's store, for one that will not join it. */
  public static Rendezvous toLauncher(String address, String secret) {
    return new Rendezvous(0, 1, addresses("UCC_RENDEZVOUS", address), secret, null, -1);
  }

  /** Returns a job of one rank, which needs no store. */
  public static Rendezvous alone() {
    return new Rendezvous(0, 1, List.of(), Long.toString(System.nanoTime()), null, -1);
  }

  /** Reads what a launcher has set. If rank, size and address are empty, there is no launcher. */
  public static Rendezvous launched(String rank, String size, String address, String secret) {
    if (rank.isEmpty() && size.isEmpty() && address.isEmpty()) {
      return alone();
    }
    int sizeNumber = number("UCC_WORLD_SIZE", required("UCC_WORLD_SIZE", size), 1, (1 << 24) - 1);
    int rankNumber = number("UCC_RANK", required("UCC_RANK", rank), 0, sizeNumber - 1);
    if (sizeNumber == 1) {
      return alone();
    }
    return new Rendezvous(
        rankNumber,
        sizeNumber,
        addresses("UCC_RENDEZVOUS", required("UCC_RENDEZVOUS", address)),
        required("UCC_SECRET", secret),
        null,
        -1);
  }

  private static String required(String name, String value) {
    if (value.isEmpty()) {
      throw new ConfigException(
          name
              + " is not set, though other variables of a launched job are. A rank needs UCC_RANK,"
              + " UCC_WORLD_SIZE, UCC_RENDEZVOUS and UCC_SECRET; uccrun sets them all");
    }
    return value;
  }

  /** Reads a variable's whole number, or throws a {@link ConfigException}. */
  public static int number(String name, String text, int min, int max) {
    try {
      int value = Integer.parseInt(text);
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException e) {
      // The message below covers this too.
    }
    throw new ConfigException(
        name + " is \"" + text + "\"; it must be a whole number from " + min + " to " + max);
  }

  /** Reads a setting's list of {@code host:port}. A name that is unknown stays unresolved. */
  public static List<InetSocketAddress> addresses(String name, String text) {
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (String each : text.split(",", -1)) {
      String one = each.strip();
      int colon = one.lastIndexOf(':');
      if (colon < 1) {
        throw new ConfigException(name + " is \"" + text + "\"; it must be host:port");
      }
      int port = number("The port in ".concat(name), one.substring(colon + 1), 1, 65535);
      addresses.add(new InetSocketAddress(one.substring(0, colon), port));
    }
    return addresses;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  /** Returns the rank that holds the store, or -1 if a launcher does. */
  public int holder() {
    return holder;
  }

  /** Returns the store, if this rank holds it. */
  public @Nullable StoreServer heldStore() {
    return heldStore;
  }

  /** Returns whether all ranks reach each other over loopback. */
  public boolean loopbackOnly() {
    return oneMachine;
  }

  private static boolean areLoopback(List<InetSocketAddress> addresses) {
    for (InetSocketAddress address : addresses) {
      if (address.isUnresolved() || !address.getAddress().isLoopbackAddress()) {
        return false;
      }
    }
    return true;
  }

  List<InetSocketAddress> addresses() {
    return addresses;
  }

  String secret() {
    return secret;
  }

  /**
   * If this rank holds the store, keeps it up until all ranks have left or died, but only for a few
   * seconds once there has been a failure, and then stops it.
   */
  public void release(BooleanSupplier failure) {
    if (heldStore == null) {
      return;
    }
    try {
      while (!failure.getAsBoolean()
          && !heldStore.hasTeamFailed()
          && !heldStore.awaitOver(HOLD_SLICE)) {}
      heldStore.awaitOver(HOLD_AFTER_FAILURE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      drop();
    }
  }

  /** If this rank holds the store, stops it at once. */
  public void drop() {
    if (heldStore != null) {
      heldStore.close();
    }
  }
}
