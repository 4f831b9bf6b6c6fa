package dev.ucc.cuda;

import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Locator;
import dev.ucc.tl.nccl.driver.Peers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link AllToOne} caches: one route for each pair of source and target, and one adder for
 * each target.
 */
final class Routes {
  private record Pair(DeviceContext source, DeviceContext target) {}

  private final Locator locator = new Locator();
  private final Map<Pair, Route> routes = new HashMap<>();
  private final Map<DeviceContext, Adder> adders = new HashMap<>();
  private final Set<DeviceContext> ends = new HashSet<>();

  /** The primary contexts in use, by device. They are retained, so that the events stay valid. */
  private final Map<Integer, Long> primaries = new HashMap<>();

  /**
   * Returns the route between two matrices, which may not be open yet.
   *
   * @throws IllegalArgumentException if either is not a device's memory
   */
  synchronized Route find(MatrixCopy copy) throws DriverException {
    Pair pair =
        new Pair(
            locate("input " + copy.index(), copy.from()),
            locate("the output of input " + copy.index(), copy.to()));
    Route route = routes.get(pair);
    if (route == null) {
      route = new Route(pair.source(), via(pair.source(), pair.target()), pair.target());
      routes.put(pair, route);
    }
    return route;
  }

  synchronized Adder adder(DeviceContext target) {
    return adders.computeIfAbsent(target, Adder::new);
  }

  /**
   * Returns the context through which to join two devices that are no peers, or null. It is on a
   * device that this process uses already, and that the fewest other routes to the target go
   * through.
   */
  private @Nullable DeviceContext via(DeviceContext source, DeviceContext target)
      throws DriverException {
    if (source.device() == target.device() || Peers.canAccess(source.device(), target.device())) {
      return null;
    }
    List<Integer> able = new ArrayList<>();
    int devices = Driver.deviceCount();
    for (int device = 0; device < devices; device++) {
      if (device != source.device()
          && device != target.device()
          && Driver.hasPrimary(device)
          && Peers.canAccess(source.device(), device)
          && Peers.canAccess(device, target.device())) {
        able.add(device);
      }
    }
    return able.isEmpty()
        ? null
        : primary(Collections.min(able, Comparator.comparingLong(device -> load(device, target))));
  }

  private long load(int device, DeviceContext target) {
    return routes.values().stream()
        .filter(route -> route.target.equals(target) && route.goesThrough(device))
        .count();
  }

  private DeviceContext primary(int device) throws DriverException {
    Long context = primaries.get(device);
    if (context == null) {
      context = Driver.retainPrimary(device);
      primaries.put(device, context);
    }
    return new DeviceContext(context, device);
  }

  private DeviceContext locate(String what, DeviceMatrix matrix) throws DriverException {
    Locator.Allocation found = locator.locate(what, matrix.address(), matrix.buffer().byteSize());
    int device = found.device();
    if (found.context() == 0) {
      return primary(device);
    }
    DeviceContext end = new DeviceContext(found.context(), device);
    if (ends.add(end)
        && !primaries.containsKey(device)
        && Driver.retainIfPrimary(end.context(), device)) {
      primaries.put(device, end.context());
    }
    return end;
  }

  /** Releases all that it can, and returns the failures. */
  synchronized List<DriverException> close() {
    List<DriverException> failures = new ArrayList<>();
    adders.values().forEach(adder -> attempt(adder::close, failures));
    routes.values().forEach(route -> attempt(route::close, failures));
    primaries.keySet().forEach(device -> attempt(() -> Driver.releasePrimary(device), failures));
    adders.clear();
    routes.clear();
    primaries.clear();
    return failures;
  }

  private static void attempt(Driver.Steps release, List<DriverException> failures) {
    try {
      release.run();
    } catch (DriverException e) {
      failures.add(e);
    }
  }
}
