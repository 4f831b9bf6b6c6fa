package dev.ucc;

/** A stream that is known by its handle alone. */
record RawStream(MemoryType memoryType, long handle) implements DeviceStream {
  RawStream {
    if (memoryType == null || memoryType.equals(MemoryType.HOST)) {
      throw new IllegalArgumentException(
          "DeviceStream.of: the memory type is " + memoryType + "; it must be a device's");
    }
  }
}
