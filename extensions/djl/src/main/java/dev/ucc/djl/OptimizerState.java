package dev.ucc.djl;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Parameter;
import ai.djl.training.optimizer.Optimizer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Saves and loads what an optimizer remembers. DJL keeps that in private maps, by parameters' ids
 * that differ between JVMs, so it is written in the order of the model's parameters.
 *
 * <pre>
 * int32 version | the maps' names | int32 updates | for each parameter: its count, and its arrays
 * </pre>
 */
final class OptimizerState {
  private static final int VERSION = 1;
  private static final String ARRAYS =
      "java.util.Map<java.lang.String, java.util.Map<ai.djl.Device, ai.djl.ndarray.NDArray>>";

  private final Optimizer optimizer;
  private final List<Parameter> parameters;
  private final Field updates = PrivateFields.find(Optimizer.class, "numUpdate");
  private final Map<String, Integer> counts;
  private final Map<String, Map<String, Map<Device, NDArray>>> arrays = new TreeMap<>();

  @SuppressWarnings("unchecked") // The fields are declared with these types.
  OptimizerState(Optimizer optimizer, List<Parameter> parameters) {
    this.optimizer = optimizer;
    this.parameters = parameters;
    counts =
        (Map<String, Integer>)
            PrivateFields.get(PrivateFields.find(Optimizer.class, "updateCounts"), optimizer);
    for (Class<?> type = optimizer.getClass();
        type != null && type != Optimizer.class;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        String declared = field.getGenericType().getTypeName();
        if (declared.equals(ARRAYS)) {
          arrays.put(
              field.getName(),
              (Map<String, Map<Device, NDArray>>)
                  PrivateFields.get(PrivateFields.open(field), optimizer));
        } else if (declared.matches(".*(ai[.]djl[.]ndarray[.]ND(Array|List)|[.]Optimizer)\\b.*")) {
          throw new IllegalArgumentException(
              "the optimizer's field %s cannot be saved; keep its arrays as DJL's optimizers do, by withDefaultState"
                  .formatted(field.getName()));
        }
      }
    }
  }

  void save(OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeInt(VERSION);
    out.writeUTF(String.join(", ", arrays.keySet()));
    out.writeInt((Integer) PrivateFields.get(updates, optimizer));
    for (Parameter parameter : parameters) {
      out.writeInt(counts.getOrDefault(parameter.getId(), -1));
      for (Map<String, Map<Device, NDArray>> state : arrays.values()) {
        NDArray array =
            state.getOrDefault(parameter.getId(), Map.of()).get(parameter.getArray().getDevice());
        out.writeBoolean(array != null);
        if (array != null) {
          write(array, parameter.getArray().getManager(), out);
        }
      }
    }
  }

  private static void write(NDArray array, NDManager parent, DataOutputStream out)
      throws IOException {
    out.writeUTF(array.getDataType().name());
    out.writeInt(array.getShape().dimension());
    for (long length : array.getShape().getShape()) {
      out.writeLong(length);
    }
    try (NDManager scope = parent.newSubManager()) {
      NDArray same = array.stopGradient();
      same.attach(scope);
      out.write(same.toByteArray());
    }
  }

  void load(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    int version = in.readInt();
    if (version != VERSION) {
      throw new IOException(
          "the optimizer's state has format %d, and this release reads %d"
              .formatted(version, VERSION));
    }
    String saved = in.readUTF();
    if (!saved.equals(String.join(", ", arrays.keySet()))) {
      throw new IOException(
          "the state is of another optimizer: it has [%s] where this one has %s"
              .formatted(saved, arrays.keySet()));
    }
    PrivateFields.set(updates, optimizer, in.readInt());
    for (Parameter parameter : parameters) {
      int count = in.readInt();
      counts.compute(parameter.getId(), (_, _) -> count < 0 ? null : count);
      for (Map<String, Map<Device, NDArray>> state : arrays.values()) {
        Map<Device, NDArray> old = state.remove(parameter.getId());
        if (old != null) {
          old.values().forEach(NDArray::close);
        }
        if (in.readBoolean()) {
          NDArray array = read(in, parameter.getArray());
          state.put(parameter.getId(), new ConcurrentHashMap<>(Map.of(array.getDevice(), array)));
        }
      }
    }
  }

  private static NDArray read(DataInputStream in, NDArray beside) throws IOException {
    var type = ai.djl.ndarray.types.DataType.valueOf(in.readUTF());
    long[] lengths = new long[in.readInt()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = in.readLong();
    }
    Shape shape = new Shape(lengths);
    byte[] bytes = new byte[Math.toIntExact(shape.size() * type.getNumOfBytes())];
    in.readFully(bytes);
    try (NDManager scope = beside.getManager().newSubManager()) {
      NDArray array =
          scope
              .create(scope.allocateDirect(bytes.length).put(bytes).rewind(), shape, type)
              .toDevice(beside.getDevice(), false);
      array.attach(beside.getManager());
      return array;
    }
  }
}
