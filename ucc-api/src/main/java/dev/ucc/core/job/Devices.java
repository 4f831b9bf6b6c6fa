package dev.ucc.core.job;

import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.UccException;
import dev.ucc.core.selection.Catalog;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A context's access to devices. Nothing is loaded before the first buffer on one. */
public final class Devices {
  private final Catalog catalog;
  private final Map<MemoryType, DeviceMemory> opened = new HashMap<>();

  public Devices(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Returns whether a waiter may have a device to poll. */
  public boolean areUsed() {
    return !opened.isEmpty();
  }

  /** Takes hold of a call's device, on the thread that makes the call. */
  public DeviceCall begin(
      Object operation,
      MemoryType type,
      DeviceMemory.Range source,
      DeviceMemory.Range destination,
      @Nullable DeviceStream stream) {
    try {
      return memory(operation, type).begin(source, destination, stream);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(operation + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UccException(operation + ": cannot use " + type + " memory: " + e.getMessage(), e);
    }
  }

  private DeviceMemory memory(Object operation, MemoryType type) throws IOException {
    DeviceMemory known = opened.get(type);
    if (known != null) {
      return known;
    }
    // Staging needs the plugin's copies alone, so they serve even if its transport is excluded.
    for (Transport transport : catalog.found()) {
      DeviceMemory memory = transport.openMemory(type, catalog.configuration()).orElse(null);
      if (memory != null) {
        opened.put(type, memory);
        return memory;
      }
    }
    throw new UccException(
        "%s: no plugin on the module path or the class path serves %s memory"
            .formatted(operation, type));
  }

  public void close() {
    for (Map.Entry<MemoryType, DeviceMemory> each : opened.entrySet()) {
      Log.ifThrows(each.getKey() + " memory failed to close", each.getValue()::close);
    }
    opened.clear();
  }
}
