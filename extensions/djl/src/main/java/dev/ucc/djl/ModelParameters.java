package dev.ucc.djl;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.training.GradientCollector;
import ai.djl.util.Pair;
import dev.ucc.training.DataParallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A model's parameters, each once and in an order that is the same in every JVM. */
final class ModelParameters {
  private final Map<Parameter, String> names = new LinkedHashMap<>();
  private final Set<Parameter> withGradient = new HashSet<>();
  private final Set<Parameter> trained = new HashSet<>();
  private final List<ArrayTensor> gradients = new ArrayList<>();
  private boolean toldOfCopies;

  ModelParameters(Block block, Device device) {
    Set<String> taken = new HashSet<>();
    for (Pair<String, Parameter> pair : block.getParameters()) {
      String name = taken.add(pair.getKey()) ? pair.getKey() : pair.getKey() + "#" + names.size();
      names.putIfAbsent(pair.getValue(), name);
      if (!pair.getValue().getArray().getDevice().equals(device)) {
        throw new IllegalArgumentException(
            "%s is on %s, but the training is on %s; make the model on that device"
                .formatted(name, pair.getValue().getArray().getDevice(), device));
      }
    }
  }

  List<Parameter> all() {
    return List.copyOf(names.keySet());
  }

  /**
   * Gives each trained parameter a gradient of zeros. PyTorch makes one only in a backward pass
   * that reaches the parameter, and until then DJL hands out a temporary, where an average would be
   * lost.
   */
  void makeGradients(GradientCollector collector, NDManager parent) {
    for (Parameter parameter : names.keySet()) {
      if (parameter.requiresGradient()) {
        withGradient.add(parameter);
        try (NDManager scope = parent.newSubManager()) {
          NDArray sum = parameter.getArray().sum();
          sum.attach(scope);
          collector.backward(sum.mul(0));
        }
      }
    }
  }

  void register(DataParallel.Builder builder) {
    gradients.clear();
    trained.clear();
    names.forEach(
        (parameter, name) -> {
          ArrayTensor value = new ArrayTensor(name, parameter, false, () -> tellOfCopy(name));
          if (parameter.requiresGradient() && withGradient.contains(parameter)) {
            trained.add(parameter);
            gradients.add(new ArrayTensor(name, parameter, true, () -> tellOfCopy(name)));
            builder.parameter(name, value, gradients.getLast());
          } else if (parameter.getType() == Parameter.Type.RUNNING_MEAN
              || parameter.getType() == Parameter.Type.RUNNING_VAR) {
            builder.statistic(name, value);
          } else {
            builder.state(name, value);
          }
        });
  }

  private void tellOfCopy(String name) {
    if (!toldOfCopies) {
      toldOfCopies = true;
      System.getLogger("dev.ucc")
          .log(
              System.Logger.Level.INFO,
              name
                  + " is on a GPU or not contiguous, so it and any others like it are copied in each step");
    }
  }

  /** Throws unless the optimizer will update just those whose gradients are averaged. */
  void checkSameAreTrained() {
    for (Map.Entry<Parameter, String> each : names.entrySet()) {
      if (each.getKey().requiresGradient() != trained.contains(each.getKey())) {
        throw new IllegalStateException(
            each.getValue() + " was frozen or unfrozen too late; make a new trainer for that");
      }
    }
  }

  void zeroGradients() {
    gradients.forEach(ArrayTensor::zero);
  }
}
