package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** Views one number of {@link MPI#DOUBLE_COMPLEX}: its real part, then its imaginary part. */
public final class DoubleComplex {
  private final DoubleBuffer buffer;
  private final int offset;

  private DoubleComplex(DoubleBuffer buffer, int index) {
    this.buffer = buffer;
    this.offset = Math.multiplyExact(2, index);
  }

  /** Views a buffer's first complex number. */
  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /** Views a buffer's complex number at an index. */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  /** Views an array's first complex number. */
  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  /** Views an array's complex number at an index. */
  public static DoubleComplex get(double[] array, int index) {
    return new DoubleComplex(DoubleBuffer.wrap(array), index);
  }

  /** Views a buffer's first complex number. */
  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** Views a buffer's complex number at an index. */
  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return new DoubleComplex(buffer.asDoubleBuffer(), index);
  }

  /** Returns the real part. */
  public double getReal() {
    return buffer.get(offset);
  }

  /** Returns the imaginary part. */
  public double getImag() {
    return buffer.get(offset + 1);
  }

  /** Sets the real part. */
  public void putReal(double real) {
    buffer.put(offset, real);
  }

  /** Sets the imaginary part. */
  public void putImag(double imag) {
    buffer.put(offset + 1, imag);
  }

  /** Returns a buffer that starts at this number. */
  public DoubleBuffer getBuffer() {
    return offset == 0 ? buffer : MPI.slice(buffer, offset);
  }
}
