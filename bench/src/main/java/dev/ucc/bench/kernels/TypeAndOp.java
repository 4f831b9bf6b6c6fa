package dev.ucc.bench.kernels;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.util.ArrayList;
import java.util.List;

/** A type and an operator, written {@code float32:sum}. */
record TypeAndOp(DataType type, ReduceOp op) {
  /** Stands where an operation could, for a plain copy. */
  static final String COPY = "copy";

  static List<TypeAndOp> all() {
    List<TypeAndOp> all = new ArrayList<>();
    for (DataType type : DataType.builtIn()) {
      for (ReduceOp op : ReduceOp.builtIn()) {
        if (op.supports(type)) {
          all.add(new TypeAndOp(type, op));
        }
      }
    }
    return all;
  }

  /** Returns those that a word names: {@code TYPE:OP}, a type, an operator, or {@code all}. */
  static List<TypeAndOp> named(String word) {
    List<TypeAndOp> found =
        all().stream()
            .filter(o -> List.of("all", o.toString(), o.type.name(), o.op.name()).contains(word))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "'%s' names no kernel; the types are %s, and the operators %s"
              .formatted(word, DataType.builtIn(), ReduceOp.builtIn()));
    }
    return found;
  }

  @Override
  public String toString() {
    return type.name() + ":" + op.name();
  }
}
