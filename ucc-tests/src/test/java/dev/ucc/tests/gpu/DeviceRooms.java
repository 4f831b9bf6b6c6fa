package dev.ucc.tests.gpu;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.Team;
import dev.ucc.kit.MemoryKind;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The kit's memory on each rank's device. A room is used again and freed only at the end, since a
 * free waits for the calls that a rule has left pending.
 */
final class DeviceRooms implements MemoryKind, AutoCloseable {
  private final List<Room> rooms = new ArrayList<>();

  @Override
  public MemoryType type() {
    return MemoryType.CUDA;
  }

  @Override
  public synchronized Area open(Team team, long maxBytes) {
    int device = team.worldRank(team.rank()) % Gpu.count();
    for (Room room : rooms) {
      if (!room.taken && room.gpu.device() == device && room.bytes >= maxBytes) {
        room.taken = true;
        return room;
      }
    }
    rooms.add(new Room(Gpu.apart(device), maxBytes));
    return rooms.getLast();
  }

  @Override
  public synchronized void close() {
    rooms.forEach(room -> room.gpu.close());
    rooms.clear();
  }

  @Override
  public String toString() {
    return "DEVICE";
  }

  private static final class Room implements Area {
    final Gpu gpu;
    final long bytes;
    final long address;
    volatile boolean taken = true;

    Room(Gpu gpu, long bytes) {
      this.gpu = gpu;
      this.bytes = bytes;
      address = gpu.allocate(bytes);
    }

    @Override
    public Buffer take(DataType type, long count) {
      return Buffer.ofDevice(MemoryType.CUDA, address, type, count);
    }

    @Override
    public void write(Buffer buffer, MemorySegment contents) {
      gpu.write(buffer.address(), contents);
    }

    @Override
    public MemorySegment read(Buffer buffer) {
      return gpu.read(buffer.address(), buffer.byteSize());
    }

    @Override
    public void close() {
      taken = false;
    }
  }
}
