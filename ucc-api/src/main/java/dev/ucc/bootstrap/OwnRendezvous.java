package dev.ucc.bootstrap;

import dev.ucc.UccException;
import dev.ucc.net.Secret;
import dev.ucc.net.SocketAddresses;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Meets through the caller's own allgather, which is used once. Rank 0 holds the store. It offers
 * ports both on loopback and for other hosts, and keeps those that the ranks turn out to need.
 */
public final class OwnRendezvous {
  /** Where the store can listen, or why it cannot. */
  private record Place(List<InetSocketAddress> addresses, String failure) {
    static final Place NONE = new Place(List.of(), "");

    static void write(WireWriter out, ReservedPorts ports) throws IOException {
      List<byte[]> addresses = new ArrayList<>();
      for (InetSocketAddress each : ports.addresses()) {
        byte[] host = each.getAddress().getAddress();
        addresses.add(
            ByteBuffer.allocate(host.length + Character.BYTES)
                .put(host)
                .putChar((char) each.getPort())
                .array());
      }
      out.put(addresses).put(ports.failure());
    }

    static Place read(WireReader in) throws IOException {
      List<InetSocketAddress> addresses = new ArrayList<>();
      for (byte[] each : in.getList()) {
        int hostBytes = Math.max(0, each.length - Character.BYTES);
        InetAddress host = InetAddress.getByAddress(Arrays.copyOf(each, hostBytes));
        addresses.add(new InetSocketAddress(host, ByteBuffer.wrap(each).getChar(hostBytes)));
      }
      return new Place(addresses, in.getString());
    }
  }

  /** What a rank gives to the allgather. Only rank 0 fills in the last three. */
  private record Offer(int rank, String network, String secret, Place near, Place far) {
    static Offer read(byte[] value) {
      try {
        WireReader in = new WireReader(value);
        int rank = in.getInt();
        return rank == 0
            ? new Offer(rank, in.getString(), in.getString(), Place.read(in), Place.read(in))
            : new Offer(rank, in.getString(), "", Place.NONE, Place.NONE);
      } catch (IllegalArgumentException | IOException e) {
        throw new IllegalArgumentException(
            "init: the allgather did not return each rank's bytes as they were given", e);
      }
    }
  }

  private OwnRendezvous() {}

  /** Shares the store's address and the job's secret, and on rank 0 starts the store. */
  public static Rendezvous meet(
      int rank, int size, ListenPolicy policy, Function<byte[], List<byte[]>> allgather) {
    if (size == 1) {
      return Rendezvous.alone();
    }
    try (ReservedPorts near = new ReservedPorts();
        ReservedPorts far = new ReservedPorts()) {
      String network = ListenPolicy.networkId();
      WireWriter offer = new WireWriter().put(rank).put(network);
      if (rank == 0) {
        near.take(policy, true);
        far.take(policy, false);
        Place.write(offer.put(Secret.randomHex(32)), near);
        Place.write(offer, far);
      }
      List<Offer> offers = readOffers(allgather.apply(offer.toBytes()), size);
      boolean oneMachine = true;
      for (Offer other : offers) {
        oneMachine &= other.network().equals(network);
      }
      Offer holder = offers.getFirst();
      List<InetSocketAddress> addresses = oneMachine ? offered(holder.near()) : fromAfar(holder);
      String secret = holder.secret();
      StoreServer store =
          rank == 0 ? new StoreServer((oneMachine ? near : far).handOver(), size, secret) : null;
      return Rendezvous.atRankZero(rank, size, addresses, secret, store);
    } catch (IOException e) {
      throw new UccException("init: cannot set up the job's store: " + e, e);
    }
  }

  private static List<InetSocketAddress> offered(Place place) {
    if (place.addresses().isEmpty()) {
      throw new UccException("init: rank 0 cannot hold the job's store: " + place.failure());
    }
    return place.addresses();
  }

  private static List<InetSocketAddress> fromAfar(Offer holder) throws IOException {
    List<InetSocketAddress> offered = offered(holder.far());
    if (offered.stream().allMatch(each -> each.getAddress().isLoopbackAddress())) {
      throw new UccException(
          "init: the ranks are on several machines, but rank 0 has no address besides loopback");
    }
    List<InetSocketAddress> dialable = ListenPolicy.dialable(offered, holder.network());
    if (dialable.isEmpty()) {
      throw new UccException(
          "init: cannot reach the job's store: all of rank 0's addresses are this host's own too: "
              + offered.stream().map(SocketAddresses::format).toList());
    }
    return dialable;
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
}
