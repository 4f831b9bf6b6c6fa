package dev.ucc.training;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.Team;
import dev.ucc.managed.StateLoader;
import dev.ucc.managed.StateSaver;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * All that must be the same on every rank, and the form in which a manager saves it.
 *
 * <pre>
 * UCCTRAIN | int32 version | int32 n | n lines of the layout | int64 batches | tensors | program's
 * </pre>
 *
 * The head is as {@link DataOutputStream} writes it, and tensors are in the machine's byte order.
 */
final class ReplicatedState {
  private static final long MAGIC = 0x5543_4354_5241_494EL;
  private static final int VERSION = 1;

  record Named(String name, Tensor tensor) {}

  /** The program's callbacks for what is not a tensor. */
  record Extra(StateSaver saver, StateLoader loader) {}

  final List<Named> tensors;

  /** A line for each tensor and for the sampler. */
  final List<String> layout;

  /** The batches that the steps have drawn from the sampler. */
  long batches;

  private final @Nullable Extra extra;
  private final DeviceCopier copier;
  private final byte[] block = new byte[64 * 1024];
  private final CRC32C checksum = new CRC32C();

  ReplicatedState(
      List<Named> tensors,
      @Nullable EpochSampler sampler,
      @Nullable Extra extra,
      DeviceCopier copier) {
    this.tensors = tensors;
    this.extra = extra;
    this.copier = copier;
    layout = new ArrayList<>();
    for (Named each : tensors) {
      Buffer buffer = each.tensor().buffer();
      layout.add(each.name() + ": " + buffer.type().name() + "[" + buffer.count() + "]");
    }
    if (sampler != null) {
      layout.add("the sampler: " + sampler.settings());
    }
  }

  /** Returns the index of the first line in which two layouts differ, or -1. */
  static int firstDifference(List<String> one, List<String> other) {
    return Arrays.mismatch(one.toArray(), other.toArray());
  }

  static String line(List<String> layout, int index) {
    return index < layout.size() ? '"' + layout.get(index) + '"' : "nothing more";
  }

  void save(OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeLong(MAGIC);
    out.writeInt(VERSION);
    out.writeInt(layout.size());
    for (String line : layout) {
      out.writeUTF(line);
    }
    out.writeLong(batches);
    for (Named each : tensors) {
      MemorySegment memory = copier.read(each.tensor().buffer());
      for (long done = 0; done < memory.byteSize(); done += block.length) {
        out.write(block, 0, readBlock(memory, done));
      }
    }
    if (extra != null) {
      extra.saver().save(stream);
    }
  }

  void load(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    if (in.readLong() != MAGIC) {
      throw new IOException("the state was not saved by a DataParallel");
    }
    int version = in.readInt();
    if (version != VERSION) {
      throw new IOException(
          "the state has format %d, and this release reads %d".formatted(version, VERSION));
    }
    List<String> saved = new ArrayList<>();
    for (int lines = in.readInt(); lines > 0; lines--) {
      saved.add(in.readUTF());
    }
    int differs = firstDifference(saved, layout);
    if (differs >= 0) {
      throw new IOException(
          "the state is of another model: it has %s where this program has %s"
              .formatted(line(saved, differs), line(layout, differs)));
    }
    batches = in.readLong();
    for (Named each : tensors) {
      Buffer buffer = each.tensor().buffer();
      MemorySegment memory = copier.read(buffer);
      for (long done = 0; done < memory.byteSize(); done += block.length) {
        int length = (int) Math.min(block.length, memory.byteSize() - done);
        in.readFully(block, 0, length);
        MemorySegment.copy(block, 0, memory, JAVA_BYTE, done, length);
      }
      copier.write(buffer, memory);
      each.tensor().written();
    }
    if (extra != null) {
      extra.loader().load(stream);
    }
  }

  /** Gives every rank the state of rank 0. */
  void broadcast(Team team) {
    List<Buffer> buffers = tensors.stream().map(each -> each.tensor().buffer()).toList();
    buffers.forEach(copier::awaitStream);
    team.broadcast(buffers, 0);
    tensors.forEach(each -> each.tensor().written());
    if (extra == null) {
      return;
    }
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      if (team.rank() == 0) {
        extra.saver().save(out);
      }
      byte[] bytes = team.broadcastBytes(out.toByteArray(), 0);
      if (team.rank() != 0) {
        extra.loader().load(new ByteArrayInputStream(bytes));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("build: a callback of the state has failed", e);
    }
  }

  /** Returns the CRC-32C of one tensor's bytes. */
  long digest(int index) {
    MemorySegment memory = copier.read(tensors.get(index).tensor().buffer());
    checksum.reset();
    for (long done = 0; done < memory.byteSize(); done += block.length) {
      checksum.update(block, 0, readBlock(memory, done));
    }
    return checksum.getValue();
  }

  private int readBlock(MemorySegment memory, long offset) {
    int length = (int) Math.min(block.length, memory.byteSize() - offset);
    MemorySegment.copy(memory, JAVA_BYTE, offset, block, 0, length);
    return length;
  }
}
