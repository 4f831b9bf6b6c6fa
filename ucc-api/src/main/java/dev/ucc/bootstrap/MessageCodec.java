package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Absent;
import dev.ucc.bootstrap.Message.Claim;
import dev.ucc.bootstrap.Message.Died;
import dev.ucc.bootstrap.Message.Differed;
import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Failed;
import dev.ucc.bootstrap.Message.Findings;
import dev.ucc.bootstrap.Message.Gather;
import dev.ucc.bootstrap.Message.Get;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.bootstrap.Message.Leave;
import dev.ucc.bootstrap.Message.Probe;
import dev.ucc.bootstrap.Message.Put;
import dev.ucc.bootstrap.Message.Refused;
import dev.ucc.bootstrap.Message.Report;
import dev.ucc.bootstrap.Message.Roll;
import dev.ucc.bootstrap.Message.Stage;
import dev.ucc.bootstrap.Message.Survive;
import dev.ucc.bootstrap.Message.Tell;
import dev.ucc.bootstrap.Message.Values;
import dev.ucc.bootstrap.Message.Watch;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;

/** A {@link Message} on the wire: its tag, then its components in order. */
final class MessageCodec {
  static final int MAX_KEY_CHARS = 256;
  static final int MAX_VALUE_BYTES = 64 * 1024;

  /** Where the values of a {@link Values} start, right after its request's number. */
  static final int VALUES_OFFSET = 2 * Integer.BYTES;

  private MessageCodec() {}

  @SuppressWarnings("IfChainToSwitch") // Linking a pattern switch would slow every rank's start.
  static byte[] encode(Message message) {
    WireWriter out = new WireWriter();
    if (message instanceof Join m) {
      out.put(1).put(m.rank()).put(m.size()).put(value(m.card()));
    } else if (message instanceof Roll) {
      out.put(2);
    } else if (message instanceof Put m) {
      out.put(3).put(key(m.key())).put(value(m.value()));
    } else if (message instanceof Get m) {
      out.put(4).put(m.request()).put(m.rank()).put(key(m.key()));
    } else if (message instanceof Gather m) {
      out.put(5).put(m.request()).put(m.team()).put(key(m.key())).put(m.size()).put(m.index());
      out.put(value(m.value()));
    } else if (message instanceof Tell m) {
      out.put(6).put(m.rank()).put(value(m.note()));
    } else if (message instanceof Inquire m) {
      out.put(7).put(m.team()).putInts(m.members()).put(m.insist());
    } else if (message instanceof Report m) {
      out.put(8).put(m.team()).put(m.size()).put(m.stage().name());
      out.put(m.calls()).put(m.digest()).put(m.standing());
    } else if (message instanceof Fail m) {
      out.put(9).put(m.team()).putInts(m.members()).put(m.cause());
    } else if (message instanceof Leave) {
      out.put(10);
    } else if (message instanceof Joined m) {
      out.put(11).put(m.jobId()).put(m.cards());
    } else if (message instanceof Refused m) {
      out.put(12).put(m.reason());
    } else if (message instanceof Absent m) {
      out.put(13).putInts(m.ranks()).put(m.last());
    } else if (message instanceof Values m) {
      out.put(14).put(m.request()).put(m.values());
    } else if (message instanceof Died m) {
      out.put(15).put(m.rank()).put(m.how());
    } else if (message instanceof Probe m) {
      out.put(16).put(m.team());
    } else if (message instanceof Findings m) {
      out.put(17).put(m.team()).put(m.standings()).putInts(m.silent()).putInts(m.left());
    } else if (message instanceof Claim m) {
      out.put(19).put(m.request()).put(key(m.key()));
    } else if (message instanceof Watch m) {
      out.put(20).put(m.rank()).put(m.limitSeconds());
    } else if (message instanceof Survive m) {
      out.put(22).put(m.request()).put(m.team()).putInts(m.members()).put(m.insist());
    } else if (message instanceof Differed m) {
      out.put(21).put(m.team()).putInts(m.ranks()).put(m.standings());
    } else if (message instanceof Message.Inspect m) {
      out.put(23).put(m.request()).put(m.stacks());
    } else if (message instanceof Message.Explain m) {
      out.put(24).put(m.request()).put(m.warning()).putInts(m.silent());
    } else if (message instanceof Message.StateWanted m) {
      out.put(25).put(m.serial()).put(m.stacks());
    } else if (message instanceof Message.State m) {
      out.put(26).put(m.serial()).put(m.state());
    } else if (message instanceof Message.Spans m) {
      out.put(27).put(m.batch());
    } else if (message instanceof Message.Clock m) {
      out.put(28).put(m.request());
    } else {
      Failed m = (Failed) message;
      out.put(18).put(m.team()).put(m.cause());
    }
    return out.toBytes();
  }

  /** Reads a frame, or throws an {@link IllegalArgumentException}. */
  static Message decode(byte[] frame) {
    WireReader in = new WireReader(frame);
    int tag = in.getInt();
    Message message =
        switch (tag) {
          case 1 -> new Join(in.getInt(), in.getInt(), value(in.getBytes()));
          case 2 -> new Roll();
          case 3 -> new Put(key(in.getString()), value(in.getBytes()));
          case 4 -> new Get(in.getInt(), in.getInt(), key(in.getString()));
          case 5 ->
              new Gather(
                  in.getInt(),
                  in.getLong(),
                  key(in.getString()),
                  in.getInt(),
                  in.getInt(),
                  value(in.getBytes()));
          case 6 -> new Tell(in.getInt(), value(in.getBytes()));
          case 7 -> new Inquire(in.getLong(), in.getInts(), in.getBoolean());
          case 8 ->
              new Report(
                  in.getLong(),
                  in.getInt(),
                  Stage.valueOf(in.getString()),
                  in.getLong(),
                  in.getLong(),
                  in.getBytes());
          case 9 -> new Fail(in.getLong(), in.getInts(), in.getBytes());
          case 10 -> new Leave();
          case 11 -> new Joined(in.getString(), in.getList());
          case 12 -> new Refused(in.getString());
          case 13 -> new Absent(in.getInts(), in.getBoolean());
          case 14 -> new Values(in.getInt(), in.getList());
          case 15 -> new Died(in.getInt(), in.getString());
          case 16 -> new Probe(in.getLong());
          case 17 -> new Findings(in.getLong(), in.getList(), in.getInts(), in.getInts());
          case 18 -> new Failed(in.getLong(), in.getBytes());
          case 19 -> new Claim(in.getInt(), key(in.getString()));
          case 20 -> new Watch(in.getInt(), in.getInt());
          case 21 -> new Differed(in.getLong(), in.getInts(), in.getList());
          case 22 -> new Survive(in.getInt(), in.getLong(), in.getInts(), in.getBoolean());
          case 23 -> new Message.Inspect(in.getInt(), in.getBoolean());
          case 24 -> new Message.Explain(in.getInt(), in.getBoolean(), in.getInts());
          case 25 -> new Message.StateWanted(in.getInt(), in.getBoolean());
          case 26 -> new Message.State(in.getInt(), in.getBytes());
          case 27 -> new Message.Spans(in.getBytes());
          case 28 -> new Message.Clock(in.getInt());
          default -> throw new IllegalArgumentException("unknown message " + tag);
        };
    in.end();
    return message;
  }

  private static String key(String key) {
    if (key.length() > MAX_KEY_CHARS) {
      throw new IllegalArgumentException(
          "a key of " + key.length() + " characters is over the store's limit of " + MAX_KEY_CHARS);
    }
    return key;
  }

  private static byte[] value(byte[] value) {
    if (value.length > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "a value of " + value.length + " bytes is over the store's limit of " + MAX_VALUE_BYTES);
    }
    return value;
  }
}
