package dev.ucc.tools.perf;

import dev.ucc.Buffer;
import dev.ucc.MemoryType;
import dev.ucc.UccException;
import dev.ucc.core.context.Startup;
import dev.ucc.core.selection.Catalog;
import dev.ucc.spi.DeviceAllocation;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The device of one rank, reached through the plugin that serves its kind of memory. */
final class Device implements AutoCloseable {
  private static final long CHUNK_BYTES = 4 << 20;

  private final MemoryType type;
  private final DeviceMemory memory;
  private final int localRank;
  private final List<DeviceAllocation> allocations = new ArrayList<>();

  /** The ranks of a host take its devices in turn. */
  Device(MemoryType type, int localRank) {
    this.type = type;
    this.localRank = localRank;
    try {
      memory = open(type);
    } catch (IOException e) {
      throw failure(type, e);
    }
  }

  private static DeviceMemory open(MemoryType type) throws IOException {
    Catalog catalog = Startup.catalog(Map.of(), List.of());
    for (Transport transport : catalog.found()) {
      Optional<DeviceMemory> memory = transport.openMemory(type, catalog.configuration());
      if (memory.isPresent()) {
        return memory.get();
      }
    }
    throw new IOException("no plugin on the class path serves it");
  }

  /** Returns a buffer of the same type and count, which lasts until {@link #close}. */
  Buffer allocateLike(Buffer host) {
    try {
      int devices = memory.deviceCount();
      if (devices == 0) {
        throw new IOException("this host has no device");
      }
      allocations.add(memory.allocate(localRank % devices, Math.max(1, host.byteSize())));
      return Buffer.ofDevice(type, allocations.getLast().address(), host.type(), host.count());
    } catch (IOException e) {
      throw failure(type, e);
    }
  }

  /** Copies between the host and the device, in either direction, and waits for that. */
  void copy(Buffer from, Buffer to) {
    long bytes = from.byteSize();
    if (bytes == 0) {
      return;
    }
    boolean upward = from.memoryType().equals(MemoryType.HOST);
    DeviceMemory.Range range = new DeviceMemory.Range((upward ? to : from).address(), bytes);
    try (DeviceCall call = memory.begin(range, range, null)) {
      awaitIdle(call);
      MemorySegment staging = call.staging(Math.min(bytes, CHUNK_BYTES));
      for (long done = 0; done < bytes; done += CHUNK_BYTES) {
        long chunk = Math.min(bytes - done, CHUNK_BYTES);
        if (upward) {
          MemorySegment.copy(from.segment(), done, staging, 0, chunk);
          call.copyToDevice(0, range.address() + done, chunk);
          awaitIdle(call);
        } else {
          call.copyToHost(range.address() + done, 0, chunk);
          awaitIdle(call);
          MemorySegment.copy(staging, 0, to.segment(), done, chunk);
        }
      }
    } catch (IOException e) {
      throw failure(type, e);
    }
  }

  private static void awaitIdle(DeviceCall call) throws IOException {
    while (!call.isIdle()) {
      Thread.onSpinWait();
    }
  }

  private static UccException failure(MemoryType type, IOException cause) {
    return new UccException("cannot use " + type + " memory: " + cause.getMessage(), cause);
  }

  @Override
  public void close() {
    allocations.forEach(DeviceAllocation::close);
    memory.close();
  }
}
