package dev.ucc.core.failure;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.job.Members;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where one member of a team stands.
 *
 * @param calls its last few collectives, oldest first; the last may be running
 * @param closed whether it starts nothing new
 * @param lastCall once it has closed, the number of the last call that it has posted
 * @param messagesSent once it has closed, how many messages it sent to each member
 */
public record MemberPosition(
    List<Entry> calls, boolean closed, long lastCall, Map<Integer, Long> messagesSent) {
  /** A member that has made no call, or has not said. */
  public static final MemberPosition UNKNOWN = new MemberPosition(List.of(), false, 0, Map.of());

  /** One call: its number, signature and description. */
  public record Entry(long number, long word0, long word1, long word2, String text) {
    @Override
    public String toString() {
      return "#" + number + ", " + text;
    }
  }

  /** Returns the number of the last call that it has started. */
  public long started() {
    return calls.isEmpty() ? 0 : calls.getLast().number();
  }

  /** Returns it as the store takes it. */
  public Message.Report toReport(Members team, Message.Stage stage) {
    long digest = calls.isEmpty() ? 0 : calls.getLast().word0();
    return new Message.Report(team.id(), team.size(), stage, started(), digest, encode());
  }

  private byte[] encode() {
    WireWriter out = new WireWriter().put(calls.size());
    for (Entry call : calls) {
      out.put(call.number()).put(call.word0()).put(call.word1()).put(call.word2()).put(call.text());
    }
    out.put(closed).put(lastCall).put(messagesSent.size());
    for (Map.Entry<Integer, Long> sent : messagesSent.entrySet()) {
      out.put(sent.getKey().intValue()).put(sent.getValue().longValue());
    }
    return out.toBytes();
  }

  public static MemberPosition decode(byte[] bytes) {
    if (bytes.length == 0) {
      return UNKNOWN;
    }
    WireReader in = new WireReader(bytes);
    List<Entry> calls = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      calls.add(new Entry(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getString()));
    }
    boolean closed = in.getBoolean();
    long lastCall = in.getLong();
    Map<Integer, Long> sent = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      sent.put(in.getInt(), in.getLong());
    }
    return new MemberPosition(calls, closed, lastCall, sent);
  }
}
