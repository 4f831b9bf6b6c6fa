package dev.ucc.managed.lighthouse;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ucc.managed.protocol.DurableFiles;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.StateVersion;
import dev.ucc.net.Quietly;
import dev.ucc.net.Secret;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A lighthouse's journal on disk. Numbers are big-endian, and checksums are CRC-32C.
 *
 * <pre>
 *  0  "UCCLIGHT"
 *  8  the format's version (4), the checksum of bytes 0 to 11 (4)
 * 16  the last commit: quorum id (8), step (8), their checksum (4)
 * 36  the checksum of the rest (4)
 * 40  the host's boot id, and the {@link JobRecord}
 * </pre>
 *
 * <p>Only the last commit is written in place, and not synced. It is sure to be there while the
 * kernel that took it runs, which the boot id shows.
 */
final class LighthouseFile extends Journal {
  static final int VERSION = 1;

  private static final long MAGIC = 0x5543_434C_4947_4854L;
  private static final int COMMIT_OFFSET = 16;
  private static final int COMMIT_BYTES = 20;
  private static final int BODY_OFFSET = 40;
  private static final int MAX_BYTES = 64 << 20;

  private final Path file;
  private final String bootId;
  private JobRecord past = JobRecord.NONE;
  private Certainty certainty = Certainty.NONE;
  private @Nullable FileChannel channel;

  /** Reads the file, if there is one. */
  LighthouseFile(Path file, String bootId) throws IOException {
    this.file = file;
    this.bootId = bootId;
    try (InputStream in = Files.newInputStream(file)) {
      read(in.readNBytes(MAX_BYTES));
    } catch (NoSuchFileException _) {
      // No lighthouse has served this job here.
    } catch (IllegalArgumentException e) {
      throw new IOException(
          file
              + " is damaged: "
              + e.getMessage()
              + ". Without the file, a lighthouse learns what it can from the members",
          e);
    }
  }

  /** Opens the journal of the lighthouse with a port and a secret, after forgetting it if asked. */
  static LighthouseFile in(Path folder, int port, String secret, boolean newJob)
      throws IOException {
    Files.createDirectories(folder);
    if (!Files.isWritable(folder)) {
      throw new IOException("cannot write to " + folder);
    }
    byte[] job = new Secret(secret).sign("lighthouse's file", new byte[0]);
    Path file = folder.resolve("lighthouse-" + port + "-" + HexFormat.of().formatHex(job, 0, 6));
    if (newJob) {
      Files.deleteIfExists(file);
    }
    Path boot = Path.of("/proc/sys/kernel/random/boot_id");
    return new LighthouseFile(
        file, Files.exists(boot) ? Files.readString(boot).strip() : UUID.randomUUID().toString());
  }

  private void read(byte[] bytes) throws IOException {
    ByteBuffer all = ByteBuffer.wrap(bytes);
    if (bytes.length < COMMIT_OFFSET
        || all.getLong(0) != MAGIC
        || all.getInt(12) != DurableFiles.checksum(all, 0, 12)) {
      throw new IllegalArgumentException("it does not start as a lighthouse's file does");
    } else if (all.getInt(8) != VERSION) {
      throw new IOException(
          "%s has format %s, and this release reads only format %s; use a newer release"
              .formatted(file, all.getInt(8), VERSION));
    } else if (bytes.length < BODY_OFFSET
        || all.getInt(BODY_OFFSET - 4)
            != DurableFiles.checksum(all, BODY_OFFSET, bytes.length - BODY_OFFSET)) {
      throw new IllegalArgumentException("its checksum is wrong");
    }
    WireReader in = new WireReader(Arrays.copyOfRange(bytes, BODY_OFFSET, bytes.length));
    boolean sameBoot = in.getString().equals(bootId);
    StateHistory lineage =
        new StateHistory(
            QuorumCodec.all(in, QuorumCodec::version), QuorumCodec.all(in, QuorumCodec::peer));
    past =
        new JobRecord(
            lineage, in.getLong(), QuorumCodec.all(in, QuorumCodec::peer), in.getLong(), Map.of());
    for (int i = in.getLength(Long.BYTES); i > 0; i--) {
      past = past.withFinisher(in.getString(), in.getLong());
    }
    in.end();
    boolean whole = all.getInt(COMMIT_OFFSET + 16) == DurableFiles.checksum(all, COMMIT_OFFSET, 16);
    StateVersion last =
        new StateVersion(all.getLong(COMMIT_OFFSET), all.getLong(COMMIT_OFFSET + 8));
    if (whole && last.compareTo(past.head()) > 0) {
      past = past.committed(last);
    }
    certainty = whole && sameBoot ? Certainty.EXACT : Certainty.LAST_QUORUM;
  }

  @Override
  JobRecord past() {
    return past;
  }

  @Override
  Certainty certainty() {
    return certainty;
  }

  @Override
  void write(JobRecord next) throws IOException {
    WireWriter out = new WireWriter().put(bootId);
    QuorumCodec.putAll(out, next.lineage().commits(), QuorumCodec::put);
    QuorumCodec.putAll(out, next.lineage().keepers(), QuorumCodec::put);
    QuorumCodec.putAll(out.put(next.quorumId()), next.quorum(), QuorumCodec::put);
    out.put(next.startedStep()).put(next.finishers().size());
    next.finishers().forEach((name, process) -> out.put(name).put(process.longValue()));
    byte[] body = out.toBytes();
    ByteBuffer all = ByteBuffer.allocate(BODY_OFFSET + body.length).putLong(MAGIC).putInt(VERSION);
    all.putInt(DurableFiles.checksum(all, 0, 12)).put(encode(next.head()));
    all.putInt(DurableFiles.checksum(ByteBuffer.wrap(body), 0, body.length)).put(body);
    Path draft = file.resolveSibling(file.getFileName() + ".part");
    try {
      Files.write(draft, all.array(), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      close();
      DurableFiles.rename(draft, file);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e, e);
    }
  }

  @Override
  void commit(StateVersion result) throws IOException {
    if (channel == null) {
      channel = FileChannel.open(file, WRITE);
    }
    if (channel.write(encode(result), COMMIT_OFFSET) != COMMIT_BYTES) {
      throw new IOException("cannot write " + file);
    }
  }

  private static ByteBuffer encode(StateVersion commit) {
    ByteBuffer bytes = ByteBuffer.allocate(COMMIT_BYTES);
    bytes.putLong(commit.origin()).putLong(commit.step());
    return bytes.putInt(DurableFiles.checksum(bytes, 0, 16)).flip();
  }

  @Override
  void clear() throws IOException {
    close();
    Files.deleteIfExists(file);
  }

  @Override
  void close() {
    if (channel != null) {
      Quietly.close(channel);
      channel = null;
    }
  }
}
