package dev.ucc.cuda;

import static dev.ucc.cuda.Cuda.given;

import dev.ucc.Buffer;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.UccException;
import dev.ucc.cuda.MatrixCopy.Axis;
import dev.ucc.tl.nccl.driver.Captures;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * Gathers or sums buffers from the GPUs of this process onto one of them. It needs no team and no
 * NCCL.
 *
 * <p>A call only enqueues work. Each input is copied on its own device's stream, after the earlier
 * work of that stream and of the target's; the target's later work follows all the copies. Keep the
 * buffers allocated until then.
 *
 * <p>The events for that are made once for each pair of source and target, so keep this object. Any
 * number of threads may share it. Bad arguments throw {@link IllegalArgumentException} before
 * anything is enqueued, and a failure of the driver throws {@link UccException}.
 */
public final class AllToOne implements AutoCloseable {
  /** The device to gather on, and how. It is immutable. */
  public static final class Target {
    private final int device;
    private final Map<Integer, DeviceStream> streams;
    private final boolean skipsLocalInputs;

    private Target(int device, Map<Integer, DeviceStream> streams, boolean skipsLocalInputs) {
      this.device = device;
      this.streams = streams;
      this.skipsLocalInputs = skipsLocalInputs;
    }

    /** Gathers on the device of this CUDA ordinal, with each device's default stream. */
    public static Target device(int device) {
      return new Target(ordinal("Target.device", device), Map.of(), false);
    }

    /** Names the stream of a device: the target's, or a source's. */
    public Target withStream(int device, DeviceStream stream) {
      if (!given(stream, "withStream: the stream").memoryType().equals(MemoryType.CUDA)) {
        throw new IllegalArgumentException("withStream: " + stream + " is not a CUDA stream");
      }
      Map<Integer, DeviceStream> more = new HashMap<>(streams);
      more.put(ordinal("withStream", device), stream);
      return new Target(this.device, more, skipsLocalInputs);
    }

    /** Leaves unwritten the outputs of those inputs that are on the target already. */
    public Target skippingLocalInputs() {
      return new Target(device, streams, true);
    }

    private static int ordinal(String operation, int device) {
      if (device < 0) {
        throw new IllegalArgumentException(
            operation + ": the device is " + device + "; devices are numbered from 0");
      }
      return device;
    }

    private long streamOf(DeviceContext end) throws DriverException {
      DeviceStream stream = streams.get(end.device());
      long handle = stream == null ? 0 : stream.handle();
      if (!Driver.isDefaultStream(handle) && Driver.contextOf(handle) != end.context()) {
        throw new IllegalArgumentException(
            "the stream for device %d belongs to another CUDA context than that device's buffers"
                .formatted(end.device()));
      }
      try (var _ = Driver.enter(end.context())) {
        Captures.refuse(handle);
      }
      return handle;
    }
  }

  /** A call's copies on one route. */
  private record Batch(
      Route route, long sourceStream, long targetStream, List<MatrixCopy> copies) {}

  private final Routes routes = new Routes();
  private final int deviceCount;

  /** Calls share this lock, and closing takes it alone. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private boolean closed;

  /**
   * Loads CUDA.
   *
   * @throws UccException if there is no usable driver, with what is missing
   */
  public AllToOne() {
    Cuda.init();
    try {
      deviceCount = Driver.deviceCount();
    } catch (DriverException e) {
      throw new UccException("cannot use CUDA: " + e.getMessage(), e);
    }
  }

  /** Copies each input to its output, which has the same type and count and is on the target. */
  public void allToOne(List<Buffer> inputs, List<Buffer> outputs, Target target) {
    gather(
        "allToOne",
        target,
        () ->
            MatrixCopy.pairing(
                MatrixCopy.asRows("input", inputs), MatrixCopy.asRows("output", outputs)));
  }

  /** Copies each input to its output, which has the same type and shape and is on the target. */
  public void allToOne2d(List<DeviceMatrix> inputs, List<DeviceMatrix> outputs, Target target) {
    gather("allToOne2d", target, () -> MatrixCopy.pairing(inputs, outputs));
  }

  /** Fills an output on the target with the inputs, one below the other. */
  public void concatenateRows(List<DeviceMatrix> inputs, DeviceMatrix output, Target target) {
    gather("concatenateRows", target, () -> MatrixCopy.concatenating(inputs, output, Axis.ROWS));
  }

  /** Fills an output on the target with the inputs, side by side. */
  public void concatenateColumns(List<DeviceMatrix> inputs, DeviceMatrix output, Target target) {
    gather(
        "concatenateColumns", target, () -> MatrixCopy.concatenating(inputs, output, Axis.COLUMNS));
  }

  /**
   * Adds inputs of one type and count, from first to last, into an output on the target, which may
   * be one of them. Integers wrap. Float16 and bfloat16 accumulate in float32, and round once.
   */
  public void sumToOne(List<Buffer> inputs, Buffer output, Target target) {
    run("sumToOne", () -> sum(inputs, output, given(target, "the target")));
  }

  private void sum(List<Buffer> inputs, Buffer output, Target target) throws DriverException {
    List<MatrixCopy> terms = MatrixCopy.summing(inputs, output);
    var _ = SumKernel.forOutput(output);
    if (target.skipsLocalInputs) {
      throw new IllegalArgumentException("a sum cannot skip the inputs that are on the target");
    } else if (output.count() > 0) {
      var _ = batches(terms, target); // It checks the memory and the streams.
      DeviceContext end = routes.find(terms.getFirst()).target;
      routes
          .adder(end)
          .sum(inputs, output, target.streamOf(end), copies -> enqueue(batches(copies, target)));
    }
  }

  private void gather(String operation, Target target, Supplier<List<MatrixCopy>> copies) {
    run(operation, () -> enqueue(batches(copies.get(), given(target, "the target"))));
  }

  private void run(String operation, Driver.Steps steps) {
    lock.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException(operation + ": this AllToOne is closed");
      }
      steps.run();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(operation + ": " + e.getMessage(), e);
    } catch (DriverException e) {
      throw new UccException(operation + ": " + e.getMessage(), e);
    } finally {
      lock.readLock().unlock();
    }
  }

  private List<Batch> batches(List<MatrixCopy> copies, Target target) throws DriverException {
    checkExists(target.device);
    target.streams.keySet().forEach(this::checkExists);
    Map<Route, List<MatrixCopy>> byRoute = new LinkedHashMap<>();
    for (MatrixCopy copy : copies) {
      Route route = routes.find(copy);
      if (route.target.device() != target.device) {
        throw new IllegalArgumentException(
            "the output of input %d is on device %d, but the target is device %d"
                .formatted(copy.index(), route.target.device(), target.device));
      }
      if (!copy.isInPlace()
          && !(target.skipsLocalInputs && route.source.device() == target.device)) {
        byRoute.computeIfAbsent(route, _ -> new ArrayList<>()).add(copy);
      }
    }
    List<Batch> batches = new ArrayList<>();
    for (Map.Entry<Route, List<MatrixCopy>> each : byRoute.entrySet()) {
      Route route = each.getKey();
      Batch batch =
          new Batch(
              route, target.streamOf(route.source), target.streamOf(route.target), each.getValue());
      // The target's own copies go last, or the sources would wait for them.
      batches.add(route.isLocal() ? batches.size() : 0, batch);
    }
    return batches;
  }

  private void checkExists(int device) {
    if (device >= deviceCount) {
      throw new IllegalArgumentException(
          "there is no device %d; this process sees %d".formatted(device, deviceCount));
    }
  }

  /**
   * The target waits only once all the sources have their copies. Otherwise each source, which
   * waits for the target, would wait for the one before it.
   */
  private static void enqueue(List<Batch> batches) throws DriverException {
    for (Batch batch : batches) {
      batch.route.open();
    }
    DriverException failure = null;
    try {
      for (Batch batch : batches) {
        batch.route.awaitTarget(batch.sourceStream, batch.targetStream);
        batch.route.copy(batch.copies, batch.sourceStream);
      }
    } catch (DriverException e) {
      failure = e;
    }
    // Also after a failure: the copies before it must not land in outputs that are used anew.
    for (Batch batch : batches) {
      try {
        batch.route.awaitSource(batch.sourceStream, batch.targetStream);
      } catch (DriverException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Frees what is cached. Enqueued work still completes, and this waits for a GPU only if a sum or
   * a route of two hops has taken memory on it. Call it before destroying the buffers' CUDA
   * contexts. Peer access stays enabled.
   */
  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      closed = true;
      List<DriverException> failures = routes.close();
      if (!failures.isEmpty()) {
        throw new UccException("close: " + failures.getFirst().getMessage(), failures.getFirst());
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
