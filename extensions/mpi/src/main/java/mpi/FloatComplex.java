package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** Views one number of {@link MPI#FLOAT_COMPLEX}: its real part, then its imaginary part. */
public final class FloatComplex {
  private final FloatBuffer buffer;
  private final int offset;

  private FloatComplex(FloatBuffer buffer, int index) {
    this.buffer = buffer;
    this.offset = Math.multiplyExact(2, index);
  }

  /** Views a buffer's first complex number. */
  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /** Views a buffer's complex number at an index. */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  /** Views an array's first complex number. */
  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  /** Views an array's complex number at an index. */
  public static FloatComplex get(float[] array, int index) {
    return new FloatComplex(FloatBuffer.wrap(array), index);
  }

  /** Views a buffer's first complex number. */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** Views a buffer's complex number at an index. */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return new FloatComplex(buffer.asFloatBuffer(), index);
  }

  /** Returns the real part. */
  public float getReal() {
    return buffer.get(offset);
  }

  /** Returns the imaginary part. */
  public float getImag() {
    return buffer.get(offset + 1);
  }

  /** Sets the real part. */
  public void putReal(float real) {
    buffer.put(offset, real);
  }

  /** Sets the imaginary part. */
  public void putImag(float imag) {
    buffer.put(offset + 1, imag);
  }

  /** Returns a buffer that starts at this number. */
  public FloatBuffer getBuffer() {
    return offset == 0 ? buffer : MPI.slice(buffer, offset);
  }
}
