package dev.ucc.bootstrap;

import dev.ucc.UccException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Meets through the caller's own allgather, which is used once. Rank 0 holds the store. It reserves
 * a port first, and listens only when it knows whether loopback will do.
 */
public final class OwnRendezvous {
  /** What a rank gives to the allgather. Only rank 0 fills in the last three. */
  private record Offer(int rank, String network, String secret, int port, List<byte[]> addresses) {
    static Offer read(byte[] value) {
      try {
        WireReader in = new WireReader(value);
        int rank = in.getInt();
        return rank == 0
            ? new Offer(rank, in.getString(), in.getString(), in.getInt(), in.getList())
            : new Offer(rank, in.getString(), "", 0, List.of());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "init: the allgather did not return each rank's bytes as they were given", e);
      }
    }
  }

  private OwnRendezvous() {}

  /** Shares the store's address and the job's secret, and on rank 0 starts the store. */
  public static Rendezvous meet(int rank, int size, Function<byte[], List<byte[]>> allgather) {
    if (size == 1) {
      return Rendezvous.alone();
    }
    try (SocketChannel reservation = SocketChannel.open()) {
      WireWriter offer = new WireWriter().put(rank).put(Machine.networkId());
      if (rank == 0) {
        reservation.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(null);
        offer.put(Secret.randomHex(32)).put(reservation.socket().getLocalPort()).put(addresses());
      }
      List<Offer> offers = readOffers(allgather.apply(offer.toBytes()), size);
      String network = Machine.networkId();
      boolean oneMachine = true;
      for (Offer other : offers) {
        oneMachine &= other.network().equals(network);
      }
      Offer holder = offers.getFirst();
      String secret = holder.secret();
      int port = holder.port();
      List<InetSocketAddress> addresses = new ArrayList<>();
      InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
      if (oneMachine) {
        addresses.add(loopback);
      } else {
        for (byte[] address : holder.addresses()) {
          addresses.add(new InetSocketAddress(InetAddress.getByAddress(address), port));
        }
      }
      if (addresses.isEmpty()) {
        throw new UccException(
            "init: the ranks are on several machines, but rank 0 has no address besides loopback");
      }
      StoreServer store =
          rank == 0
              ? new StoreServer(oneMachine ? loopback : new InetSocketAddress(port), size, secret)
              : null;
      return new Rendezvous(rank, size, addresses, secret, store, 0);
    } catch (IOException e) {
      throw new UccException("init: cannot set up the job's store: " + e, e);
    }
  }

  private static List<Offer> readOffers(List<byte[]> gathered, int size) {
    if (gathered.size() != size) {
      throw new IllegalArgumentException(
          "init: the allgather returned " + gathered.size() + " values for " + size + " ranks");
    }
    List<Offer> offers = new ArrayList<>();
    for (byte[] value : gathered) {
      Offer offer = Offer.read(value);
      int from = offer.rank();
      if (from != offers.size()) {
        throw new IllegalArgumentException(
            "init: the allgather returned rank %d's value at index %d; it must be in rank order"
                .formatted(from, offers.size()));
      }
      offers.add(offer);
    }
    return offers;
  }

  private static List<byte[]> addresses() throws IOException {
    List<byte[]> addresses = new ArrayList<>();
    // Interfaces made later, such as container bridges, have higher indexes and so come last.
    List<NetworkInterface> interfaces = Collections.list(NetworkInterface.getNetworkInterfaces());
    interfaces.sort((a, b) -> Integer.compare(a.getIndex(), b.getIndex()));
    for (NetworkInterface each : interfaces) {
      for (InetAddress address : Collections.list(each.getInetAddresses())) {
        if (each.isUp() && !address.isLoopbackAddress() && !address.isLinkLocalAddress()) {
          addresses.add(address.getAddress());
        }
      }
    }
    return addresses;
  }
}
