package dev.ucc.managed.quorum;

import dev.ucc.bootstrap.WireReader;
import dev.ucc.bootstrap.WireWriter;
import dev.ucc.managed.quorum.Message.Again;
import dev.ucc.managed.quorum.Message.Ask;
import dev.ucc.managed.quorum.Message.Broken;
import dev.ucc.managed.quorum.Message.Committed;
import dev.ucc.managed.quorum.Message.Echo;
import dev.ucc.managed.quorum.Message.Formed;
import dev.ucc.managed.quorum.Message.Hello;
import dev.ucc.managed.quorum.Message.Leave;
import dev.ucc.managed.quorum.Message.No;
import dev.ucc.managed.quorum.Message.Pulse;
import dev.ucc.managed.quorum.Message.Query;
import dev.ucc.managed.quorum.Message.Refused;
import dev.ucc.managed.quorum.Message.Share;
import dev.ucc.managed.quorum.Message.Shared;
import dev.ucc.managed.quorum.Message.Status;
import dev.ucc.managed.quorum.Message.Welcome;
import dev.ucc.managed.quorum.Message.Yes;
import dev.ucc.managed.quorum.Snapshot.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A {@link Message} on the wire: its tag, then its components in order. */
final class Codec {
  private Codec() {}

  static byte[] encode(Message message) {
    WireWriter out = new WireWriter();
    switch (message) {
      case Ask m -> put(out.put(1).put(m.serial()), m.state());
      case Again m -> out.put(2).put(m.serial());
      case Yes m -> out.put(3).put(m.quorumId());
      case Committed m -> out.put(4).put(m.quorumId());
      case Pulse m -> out.put(5).put(m.sentNanos()).put(m.waitingFor());
      case Echo m -> out.put(6).put(m.sentNanos());
      case Hello m -> {
        put(out.put(7), m.peer());
        put(out.put(m.expectedMembers()), m.state());
        put(out, m.lineage());
        out.put(m.quorumId()).put(m.doubtfulStep());
      }
      case Welcome m -> out.put(8).put(m.heartbeatTimeoutNanos());
      case Refused m -> out.put(9).put(m.reason());
      case Formed m -> {
        put(out.put(10).put(m.serial()), m.quorum());
        putAll(out, m.peers(), Codec::put);
        put(out, m.state());
        put(out, m.lineage());
      }
      case Share m -> out.put(11).put(m.quorumId()).put(m.value());
      case Shared m -> out.put(12).put(m.quorumId()).put(m.values());
      case No m -> out.put(13).put(m.reason());
      case Broken m -> out.put(14).put(m.quorumId()).put(m.reason());
      case Leave _ -> out.put(15);
      case Query _ -> out.put(16);
      case Status(Snapshot s) -> {
        putAll(out.put(17).put(s.quorumId()).put(s.step()), s.rows(), Codec::put);
        out.put(s.waitingFor());
      }
    }
    return out.toBytes();
  }

  /** Throws an {@link IllegalArgumentException} for a frame that is no message. */
  static Message decode(byte[] frame) {
    WireReader in = new WireReader(frame);
    int tag = in.getInt();
    Message message =
        switch (tag) {
          case 1 -> new Ask(in.getLong(), version(in));
          case 2 -> new Again(in.getLong());
          case 3 -> new Yes(in.getLong());
          case 4 -> new Committed(in.getLong());
          case 5 -> new Pulse(in.getLong(), in.getString());
          case 6 -> new Echo(in.getLong());
          case 7 ->
              new Hello(
                  peer(in), in.getInt(), version(in), lineage(in), in.getLong(), in.getLong());
          case 8 -> new Welcome(in.getLong());
          case 9 -> new Refused(in.getString());
          case 10 ->
              new Formed(in.getLong(), quorum(in), all(in, Codec::peer), version(in), lineage(in));
          case 11 -> new Share(in.getLong(), in.getBytes());
          case 12 -> new Shared(in.getLong(), in.getList());
          case 13 -> new No(in.getString());
          case 14 -> new Broken(in.getLong(), in.getString());
          case 15 -> new Leave();
          case 16 -> new Query();
          case 17 ->
              new Status(
                  new Snapshot(in.getLong(), in.getLong(), all(in, Codec::row), in.getString()));
          default -> throw new IllegalArgumentException("no message has the tag " + tag);
        };
    in.end();
    return message;
  }

  private static void put(WireWriter out, Peer peer) {
    out.put(peer.name()).put(peer.incarnation());
  }

  private static void put(WireWriter out, Version version) {
    out.put(version.origin()).put(version.step());
  }

  private static void put(WireWriter out, Lineage lineage) {
    putAll(out, lineage.commits(), Codec::put);
    putAll(out, lineage.keepers(), Codec::put);
  }

  private static void put(WireWriter out, Quorum quorum) {
    putAll(out.put(quorum.id()).put(quorum.step()), quorum.members(), WireWriter::put);
    out.put(quorum.index()).putInts(quorum.donors());
    out.put(quorum.minReplicas()).put(quorum.initial()).put(quorum.lostStep());
  }

  private static void put(WireWriter out, Row row) {
    out.put(row.name()).put(row.step()).put(row.inQuorum()).put(row.activity());
  }

  private static <T> void putAll(WireWriter out, List<T> items, BiConsumer<WireWriter, T> writer) {
    out.put(items.size());
    items.forEach(item -> writer.accept(out, item));
  }

  private static Peer peer(WireReader in) {
    return new Peer(in.getString(), in.getLong());
  }

  private static Version version(WireReader in) {
    return new Version(in.getLong(), in.getLong());
  }

  private static Lineage lineage(WireReader in) {
    return new Lineage(all(in, Codec::version), all(in, Codec::peer));
  }

  private static Quorum quorum(WireReader in) {
    return new Quorum(
        in.getLong(),
        in.getLong(),
        all(in, WireReader::getString),
        in.getInt(),
        List.copyOf(in.getInts()),
        in.getInt(),
        in.getBoolean(),
        in.getLong());
  }

  private static Row row(WireReader in) {
    return new Row(in.getString(), in.getLong(), in.getBoolean(), in.getString());
  }

  private static <T> List<T> all(WireReader in, Function<WireReader, T> reader) {
    List<T> items = new ArrayList<>();
    for (int i = in.getLength(Integer.BYTES); i > 0; i--) {
      items.add(reader.apply(in));
    }
    return List.copyOf(items);
  }
}
