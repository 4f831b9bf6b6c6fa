package dev.ucc.cuda;

import dev.ucc.cuda.Route.End;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Locator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an {@link AllToOne} caches: one route for each pair of source and target. */
final class Routes {
  private record Pair(End source, End target) {}

  private final Locator locator = new Locator();
  private final Map<Pair, Route> routes = new HashMap<>();
  private final Set<End> ends = new HashSet<>();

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
      route = new Route(pair.source(), pair.target());
      routes.put(pair, route);
    }
    return route;
  }

  private End locate(String what, DeviceMatrix matrix) throws DriverException {
    Locator.Allocation found = locator.locate(what, matrix.address(), matrix.buffer().byteSize());
    int device = found.device();
    if (found.context() == 0) {
      Long primary = primaries.get(device);
      if (primary == null) {
        primary = Driver.retainPrimary(device);
        primaries.put(device, primary);
      }
      return new End(primary, device);
    }
    End end = new End(found.context(), device);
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
    for (Route route : routes.values()) {
      try {
        route.close();
      } catch (DriverException e) {
        failures.add(e);
      }
    }
    for (int device : primaries.keySet()) {
      try {
        Driver.releasePrimary(device);
      } catch (DriverException e) {
        failures.add(e);
      }
    }
    routes.clear();
    primaries.clear();
    return failures;
  }
}
