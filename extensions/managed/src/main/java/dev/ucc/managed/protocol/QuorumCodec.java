package dev.ucc.managed.protocol;

import dev.ucc.managed.protocol.QuorumMessage.Again;
import dev.ucc.managed.protocol.QuorumMessage.Ask;
import dev.ucc.managed.protocol.QuorumMessage.Broken;
import dev.ucc.managed.protocol.QuorumMessage.Committed;
import dev.ucc.managed.protocol.QuorumMessage.Compared;
import dev.ucc.managed.protocol.QuorumMessage.Digest;
import dev.ucc.managed.protocol.QuorumMessage.Echo;
import dev.ucc.managed.protocol.QuorumMessage.Finished;
import dev.ucc.managed.protocol.QuorumMessage.Formed;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.QuorumMessage.Leave;
import dev.ucc.managed.protocol.QuorumMessage.No;
import dev.ucc.managed.protocol.QuorumMessage.Overdue;
import dev.ucc.managed.protocol.QuorumMessage.Probe;
import dev.ucc.managed.protocol.QuorumMessage.Pulse;
import dev.ucc.managed.protocol.QuorumMessage.Query;
import dev.ucc.managed.protocol.QuorumMessage.Refused;
import dev.ucc.managed.protocol.QuorumMessage.Rewind;
import dev.ucc.managed.protocol.QuorumMessage.Share;
import dev.ucc.managed.protocol.QuorumMessage.Shared;
import dev.ucc.managed.protocol.QuorumMessage.Status;
import dev.ucc.managed.protocol.QuorumMessage.Unheard;
import dev.ucc.managed.protocol.QuorumMessage.Welcome;
import dev.ucc.managed.protocol.QuorumMessage.Yes;
import dev.ucc.managed.protocol.Snapshot.Row;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A {@link QuorumMessage} on the wire: its tag, then its components in order. */
public final class QuorumCodec {
  private QuorumCodec() {}

  public static byte[] encode(QuorumMessage message) {
    WireWriter out = new WireWriter();
    switch (message) {
      case Ask m -> put(out.put(1).put(m.serial()), m.state());
      case Again m -> out.put(2).put(m.serial());
      case Yes m -> out.put(3).put(m.quorumId()).put(m.calls());
      case Committed m -> out.put(4).put(m.quorumId());
      case Pulse m -> out.put(5).put(m.sentNanos()).put(m.waitingFor()).put(m.tooFew());
      case Echo m -> out.put(6).put(m.sentNanos()).put(m.blocked());
      case Hello m -> {
        put(out.put(7), m.peer());
        put(out, m.terms());
        put(out, m.state());
        putAll(out.put(m.quorumId()), m.peers(), QuorumCodec::put);
        put(out, m.start());
        out.put(m.doubtfulStep());
      }
      case Welcome m -> out.put(8).put(m.heartbeatTimeoutNanos());
      case Refused m -> out.put(9).put(m.reason());
      case Formed m -> {
        put(out.put(10).put(m.serial()), m.quorum());
        putAll(out, m.peers(), QuorumCodec::put);
        put(out, m.state());
      }
      case Share m -> out.put(11).put(m.quorumId()).put(m.value());
      case Shared m -> out.put(12).put(m.quorumId()).put(m.values());
      case No m -> out.put(13).put(m.reason()).put(m.suspect());
      case Broken m -> out.put(14).put(m.quorumId()).put(m.reason());
      case Leave m -> out.put(15).put(m.finished());
      case Rewind m -> out.put(18).put(m.serial());
      case Finished m -> out.put(19).put(m.step());
      case Overdue m -> out.put(20).put(m.waitedNanos());
      case Probe m -> out.put(21).put(m.quorumId()).put(m.number());
      case Unheard m -> out.put(22).put(m.quorumId()).putInts(m.indices());
      case Digest m -> {
        put(out.put(23), m.state());
        out.put(m.value()).put(m.closing());
      }
      case Compared m -> {
        put(out.put(24), m.state());
        out.put(m.agreement().name()).put(m.detail());
      }
      case Query _ -> out.put(16);
      case Status(Snapshot s) -> {
        putAll(out.put(17).put(s.quorumId()).put(s.step()), s.rows(), QuorumCodec::put);
        putAll(
            out.put(s.waitingFor()),
            s.history(),
            (to, change) -> to.put(change.ageNanos()).put(change.failure()).put(change.text()));
      }
      case QuorumMessage.Inspect m -> out.put(25).put(m.stacks());
      case QuorumMessage.StateWanted m -> out.put(26).put(m.serial()).put(m.stacks());
      case QuorumMessage.State m -> out.put(27).put(m.serial()).put(m.state());
      case QuorumMessage.States m -> out.put(28).put(m.states());
    }
    return out.toBytes();
  }

  /** Throws an {@link IllegalArgumentException} for a frame that is no message. */
  public static QuorumMessage decode(byte[] frame) {
    WireReader in = new WireReader(frame);
    int tag = in.getInt();
    QuorumMessage message =
        switch (tag) {
          case 1 -> new Ask(in.getLong(), version(in));
          case 2 -> new Again(in.getLong());
          case 3 -> new Yes(in.getLong(), in.getLong());
          case 4 -> new Committed(in.getLong());
          case 5 -> new Pulse(in.getLong(), in.getString(), in.getBoolean());
          case 6 -> new Echo(in.getLong(), in.getBoolean());
          case 7 ->
              new Hello(
                  peer(in),
                  terms(in),
                  version(in),
                  in.getLong(),
                  all(in, QuorumCodec::peer),
                  version(in),
                  in.getLong());
          case 8 -> new Welcome(in.getLong());
          case 9 -> new Refused(in.getString());
          case 10 -> new Formed(in.getLong(), quorum(in), all(in, QuorumCodec::peer), version(in));
          case 11 -> new Share(in.getLong(), in.getBytes());
          case 12 -> new Shared(in.getLong(), in.getList());
          case 13 -> new No(in.getString(), in.getInt());
          case 14 -> new Broken(in.getLong(), in.getString());
          case 15 -> new Leave(in.getBoolean());
          case 16 -> new Query();
          case 17 ->
              new Status(
                  new Snapshot(
                      in.getLong(),
                      in.getLong(),
                      all(in, QuorumCodec::row),
                      in.getString(),
                      in.getAll(
                          () ->
                              new Snapshot.Change(in.getLong(), in.getBoolean(), in.getString()))));
          case 25 -> new QuorumMessage.Inspect(in.getBoolean());
          case 26 -> new QuorumMessage.StateWanted(in.getInt(), in.getBoolean());
          case 27 -> new QuorumMessage.State(in.getInt(), in.getBytes());
          case 28 -> new QuorumMessage.States(in.getList());
          case 18 -> new Rewind(in.getLong());
          case 19 -> new Finished(in.getLong());
          case 20 -> new Overdue(in.getLong());
          case 21 -> new Probe(in.getLong(), in.getInt());
          case 22 -> new Unheard(in.getLong(), in.getInts());
          case 23 -> new Digest(version(in), in.getLong(), in.getBoolean());
          case 24 -> new Compared(version(in), Agreement.valueOf(in.getString()), in.getString());
          default -> throw new IllegalArgumentException("no message has the tag " + tag);
        };
    in.end();
    return message;
  }

  public static void put(WireWriter out, MemberId peer) {
    out.put(peer.name()).put(peer.incarnation());
  }

  public static void put(WireWriter out, StateVersion version) {
    out.put(version.origin()).put(version.step());
  }

  private static void put(WireWriter out, MemberSettings terms) {
    out.put(terms.expectedMembers()).put(terms.minReplicas()).put(terms.timeoutNanos());
    out.put(terms.hasCheckpoints()).put(terms.damagedStep()).put(terms.process());
  }

  private static void put(WireWriter out, Quorum quorum) {
    putAll(out.put(quorum.id()).put(quorum.step()), quorum.members(), WireWriter::put);
    out.put(quorum.index()).putInts(quorum.donors());
    out.put(quorum.minReplicas()).put(quorum.initial()).put(quorum.lostStep());
  }

  private static void put(WireWriter out, Row row) {
    out.put(row.name()).put(row.step()).put(row.inQuorum()).put(row.activity());
  }

  public static <T> void putAll(WireWriter out, List<T> items, BiConsumer<WireWriter, T> writer) {
    out.put(items.size());
    items.forEach(item -> writer.accept(out, item));
  }

  public static MemberId peer(WireReader in) {
    return new MemberId(in.getString(), in.getLong());
  }

  public static StateVersion version(WireReader in) {
    return new StateVersion(in.getLong(), in.getLong());
  }

  private static MemberSettings terms(WireReader in) {
    return new MemberSettings(
        in.getInt(), in.getInt(), in.getLong(), in.getBoolean(), in.getLong(), in.getLong());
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

  public static <T> List<T> all(WireReader in, Function<WireReader, T> reader) {
    return List.copyOf(in.getAll(() -> reader.apply(in)));
  }
}
