package dev.ucc.tools.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * One message between the launcher and an agent. Both run the same jars, so it has no version.
 *
 * <pre>
 * | kind: 1 | number: 4 | length: 4 | body: length | newline |
 * </pre>
 *
 * <p>Slurm passes on a task's output only by whole lines, and so needs the last byte.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and nobody writes to the array.
public record Frame(Kind kind, int number, byte[] body) {
  private static final int MAX_BODY_BYTES = 1 << 26;

  /** What a frame says, with its number and the words of its body. */
  public enum Kind {
    /** The sender lives. */
    PULSE,
    /** Bytes of the numbered stream. */
    DATA,
    /** The numbered stream has ended. */
    CLOSED,
    /** One piece of the numbered stream was consumed, so another may come. */
    CREDIT,
    /** To the agent: the job. */
    SETUP,
    /** To the launcher: ranks can start. */
    READY,
    /** To the agent: start the numbered rank; local rank, first stream, variables. */
    START,
    /** To the launcher: the numbered rank has exited; pid, status. */
    EXITED,
    /** To the agent: end what the numbered rank left running. */
    END_CHILDREN,
    /** To the agent: end all ranks, which may then be started again. */
    END_RANKS,
    /** To the agent: send the ranks USR1. */
    WARN,
    /** To the agent: end the ranks at once, without their grace. */
    KILL,
    /** To the agent: the job is over, and has succeeded if the number is 0. */
    END,
    /** To the launcher: nothing is left, and all output has been sent. */
    ENDED,
    /** To the launcher: the agent gives up with the number as status; the reason. */
    FAILED
  }

  /** Returns a frame of words. Those of a command line or an environment hold no NUL. */
  public static Frame of(Kind kind, int number, List<String> words) {
    return new Frame(kind, number, String.join("\0", words).getBytes(UTF_8));
  }

  /** Returns a frame with no body. */
  public static Frame of(Kind kind, int number) {
    return new Frame(kind, number, new byte[0]);
  }

  /** Returns the words that the frame was made of. */
  public List<String> words() {
    return List.of(new String(body, UTF_8).split("\0", -1));
  }

  /** Reads the next frame. */
  public static Frame read(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    int number = in.readInt();
    int length = in.readInt();
    if (kind >= Kind.values().length || length < 0 || length > MAX_BODY_BYTES) {
      throw new IOException("something else wrote to the connection");
    }
    byte[] body = new byte[length];
    in.readFully(body);
    in.readByte();
    return new Frame(Kind.values()[kind], number, body);
  }

  @SuppressWarnings("EnumOrdinal") // Both ends have the same class.
  void write(DataOutputStream out) throws IOException {
    out.writeByte(kind.ordinal());
    out.writeInt(number);
    out.writeInt(body.length);
    out.write(body);
    out.write('\n');
  }
}
