package dev.ucc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** Java's serialisation, with limits. */
record SerialCodec<T>(Class<? super T> type) implements Codec<T> {
  private static final int MAX_DEPTH = 1000;

  /** A hash table declares more slots than it has entries, and a few even when it has one. */
  private static final int SLOTS_A_BYTE = 4;

  private static final int SPARE_SLOTS = 1024;

  @Override
  public byte[] encode(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot serialise an object: " + e, e);
    } catch (StackOverflowError e) {
      throw new IllegalArgumentException("cannot serialise an object: it is nested too deep", e);
    }
    return bytes.toByteArray();
  }

  @Override
  @SuppressWarnings("unchecked") // As much of the type is checked as a class can tell.
  public T decode(byte[] bytes) {
    Limits limits = new Limits(bytes.length);
    try (ObjectInputStream in = new Input(bytes)) {
      ObjectInputFilter jvms = in.getObjectInputFilter();
      in.setObjectInputFilter(ObjectInputFilter.merge(limits, jvms));
      return (T) type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
      String why = limits.broken == null ? e.toString() : limits.broken;
      throw new UccException("cannot deserialise an object: " + why, e);
    }
  }

  private static final class Limits implements ObjectInputFilter {
    private final long bytes;
    private @Nullable String broken;

    Limits(long bytes) {
      this.bytes = bytes;
    }

    @Override
    public Status checkInput(FilterInfo info) {
      if (info.depth() > MAX_DEPTH) {
        broken = "it is nested over " + MAX_DEPTH + " deep";
      } else if (info.arrayLength() > SLOTS_A_BYTE * bytes + SPARE_SLOTS) {
        broken = "its " + bytes + " bytes claim an array of " + info.arrayLength();
      }
      return broken == null ? Status.UNDECIDED : Status.REJECTED;
    }
  }

  private static final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass described)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(
            described.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException _) {
        return super.resolveClass(described);
      }
    }
  }
}
