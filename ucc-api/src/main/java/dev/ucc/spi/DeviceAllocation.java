package dev.ucc.spi;

/** Memory from {@link DeviceMemory#allocate}. Close it before the access that made it. */
public interface DeviceAllocation extends AutoCloseable {
  /** Returns its address on the device. */
  long address();

  /** Frees it, which may wait for the device. */
  @Override
  void close();
}
