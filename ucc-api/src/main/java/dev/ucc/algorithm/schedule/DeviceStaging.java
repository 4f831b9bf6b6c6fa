package dev.ucc.algorithm.schedule;

import dev.ucc.algorithm.schedule.Schedule.Step;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlCall;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;

/**
 * Lets any algorithm run on a device's memory. What a pass touches of the source is copied to the
 * host before it, and what it touches of the destination is copied back after it; a pass reads only
 * those parts of the destination that it has written. So the host memory is as bounded as a pass.
 */
final class DeviceStaging {
  private static final class Stretch {
    long end;
    long hostOffset;
  }

  private enum Phase {
    PLANNED,
    LOADING,
    RUNNING,
    STORING
  }

  private final Schedule schedule;
  private final NavigableMap<Long, Stretch> stretches = new TreeMap<>();
  private MemorySegment memory = MemorySegment.NULL;
  private Phase phase = Phase.PLANNED;

  DeviceStaging(Schedule schedule) {
    this.schedule = schedule;
  }

  /** Takes up a newly planned pass. */
  void reset() {
    phase = Phase.PLANNED;
    memory = MemorySegment.NULL;
  }

  /** Returns the memory that stands for both the source and the destination. */
  MemorySegment memory() {
    return memory;
  }

  /** Takes a step of bringing the source in, and returns whether the pass can run. */
  boolean load() throws IOException {
    if (phase == Phase.PLANNED && device().isIdle()) {
      long bytes = relocate();
      memory = bytes == 0 ? MemorySegment.NULL : device().staging(bytes);
      TlCall call = schedule.call();
      for (Map.Entry<Long, Stretch> each : stretches.headMap(Schedule.DESTINATION).entrySet()) {
        Stretch stretch = each.getValue();
        long start = each.getKey();
        device().copyToHost(call.sourceAddress() + start, stretch.hostOffset, stretch.end - start);
      }
      phase = Phase.LOADING;
    }
    if (phase == Phase.LOADING && device().isIdle()) {
      phase = Phase.RUNNING;
    }
    return phase == Phase.RUNNING || phase == Phase.STORING;
  }

  /** Takes a step of putting the pass's result out, and returns whether it is on the device. */
  boolean store() throws IOException {
    if (phase == Phase.RUNNING) {
      long base = schedule.call().destinationAddress() - Schedule.DESTINATION;
      for (Map.Entry<Long, Stretch> each : stretches.tailMap(Schedule.DESTINATION).entrySet()) {
        Stretch stretch = each.getValue();
        long start = each.getKey();
        device().copyToDevice(stretch.hostOffset, base + start, stretch.end - start);
      }
      phase = Phase.STORING;
    }
    return device().isIdle();
  }

  private DeviceCall device() {
    return Objects.requireNonNull(schedule.call().device());
  }

  /** Packs the touched stretches, points the steps at them, and returns their bytes. */
  private long relocate() {
    stretches.clear();
    visitPlaces(this::cover);
    long bytes = 0;
    for (Map.Entry<Long, Stretch> each : stretches.entrySet()) {
      each.getValue().hostOffset = bytes;
      bytes += (each.getValue().end - each.getKey() + 63) & -64;
    }
    visitPlaces(this::moved);
    return bytes;
  }

  private long cover(long place, long bytes) {
    long start = place;
    Stretch merged = new Stretch();
    merged.end = place + bytes;
    for (Long key : new ArrayList<>(stretches.headMap(merged.end, true).descendingKeySet())) {
      long end = Objects.requireNonNull(stretches.get(key)).end;
      if (end < start) {
        break;
      }
      start = Math.min(start, key);
      merged.end = Math.max(merged.end, end);
      stretches.remove(key);
    }
    stretches.put(start, merged);
    return place;
  }

  private long moved(long place, long unusedBytes) {
    Map.Entry<Long, Stretch> home = Objects.requireNonNull(stretches.floorEntry(place));
    return Schedule.SOURCE + home.getValue().hostOffset + place - home.getKey();
  }

  /** Replaces each place on the device by what the visitor makes of it and its length. */
  private void visitPlaces(LongBinaryOperator visitor) {
    for (int i = 0; i < schedule.length(); i++) {
      Step step = schedule.step(i);
      switch (step.action) {
        case SEND -> step.from = visit(visitor, step.from, step.amount);
        case RECEIVE -> step.to = visit(visitor, step.to, step.amount);
        case COPY -> visit(visitor, step, 1, 1);
        case WIDEN -> visit(visitor, step, schedule.elementBytes(), schedule.accumulatorBytes());
        case FINISH -> visit(visitor, step, schedule.accumulatorBytes(), schedule.elementBytes());
        case COMBINE -> {
          visit(visitor, step, schedule.accumulatorBytes(), schedule.accumulatorBytes());
          step.with = visit(visitor, step.with, step.amount * schedule.accumulatorBytes());
        }
        case AWAIT -> {}
      }
    }
  }

  private static void visit(LongBinaryOperator visitor, Step step, int fromUnit, int toUnit) {
    step.from = visit(visitor, step.from, step.amount * fromUnit);
    step.to = visit(visitor, step.to, step.amount * toUnit);
  }

  private static long visit(LongBinaryOperator visitor, long place, long bytes) {
    return bytes == 0 || place >= Schedule.SCRATCH ? place : visitor.applyAsLong(place, bytes);
  }
}
