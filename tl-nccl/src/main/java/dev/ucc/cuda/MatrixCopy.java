package dev.ucc.cuda;

import static dev.ucc.cuda.Cuda.given;

import dev.ucc.Buffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One input of an {@link AllToOne} call, and where it goes. The factories make all the checks that
 * need no driver, and leave out what is empty.
 *
 * @param index the input's place in the caller's list
 */
record MatrixCopy(int index, DeviceMatrix from, DeviceMatrix to) {
  /** The way in which a concatenation grows. */
  enum Axis {
    ROWS,
    COLUMNS;

    long length(DeviceMatrix matrix) {
      return this == ROWS ? matrix.rows() : matrix.columns();
    }

    DeviceMatrix slice(DeviceMatrix matrix, long first, long count) {
      return this == ROWS ? matrix.sliceRows(first, count) : matrix.sliceColumns(first, count);
    }
  }

  static List<DeviceMatrix> asRows(String what, List<Buffer> buffers) {
    List<DeviceMatrix> rows = new ArrayList<>();
    for (Buffer buffer : given(buffers, "the list of " + what + "s")) {
      DeviceMatrix.checkOnGpu(what + " " + rows.size(), buffer);
      rows.add(DeviceMatrix.of(buffer, 1, buffer.count()));
    }
    return rows;
  }

  static List<MatrixCopy> pairing(List<DeviceMatrix> inputs, List<DeviceMatrix> outputs) {
    if (given(inputs, "the list of inputs").size()
        != given(outputs, "the list of outputs").size()) {
      throw new IllegalArgumentException(
          "there are %d inputs, but %d outputs".formatted(inputs.size(), outputs.size()));
    }
    List<MatrixCopy> copies = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      DeviceMatrix from = given(inputs.get(i), "an input");
      DeviceMatrix to = given(outputs.get(i), "an output");
      if (!isAlike(from, to)) {
        throw new IllegalArgumentException(
            "input %d is %s, but its output is %s".formatted(i, from, to));
      } else if (!from.isEmpty()) {
        copies.add(new MatrixCopy(i, from, to));
      }
    }
    for (int i = 0; i < copies.size(); i++) {
      copies.get(i).checkUnwritten(copies);
      for (int earlier = 0; earlier < i; earlier++) {
        if (copies.get(earlier).to.overlaps(copies.get(i).to)) {
          throw new IllegalArgumentException(
              "outputs %d and %d overlap"
                  .formatted(copies.get(earlier).index, copies.get(i).index));
        }
      }
    }
    return copies;
  }

  static List<MatrixCopy> concatenating(List<DeviceMatrix> inputs, DeviceMatrix output, Axis axis) {
    long length = axis.length(given(output, "the output"));
    long sum = 0;
    for (DeviceMatrix input : given(inputs, "the list of inputs")) {
      sum += Math.min(axis.length(given(input, "an input")), Long.MAX_VALUE - sum);
    }
    if (sum != length) {
      throw new IllegalArgumentException(
          "the inputs have %d %s in all, but the output is %s"
              .formatted(sum, axis == Axis.ROWS ? "rows" : "columns", output));
    }
    List<MatrixCopy> copies = new ArrayList<>();
    long first = 0;
    for (int i = 0; i < inputs.size(); i++) {
      DeviceMatrix from = inputs.get(i);
      DeviceMatrix to = axis.slice(output, first, axis.length(from));
      first += axis.length(from);
      if (axis.length(from) > 0 && !isAlike(from, to)) {
        throw new IllegalArgumentException(
            "input %d is %s, but its part of the output is %s".formatted(i, from, to));
      } else if (from.overlaps(output) && !from.coincidesWith(to)) {
        throw new IllegalArgumentException(
            "input %d overlaps the output, and is not exactly its own part of it".formatted(i));
      } else if (!from.isEmpty()) {
        copies.add(new MatrixCopy(i, from, to));
      }
    }
    return copies;
  }

  /** Pairs each input of a sum with the one output. */
  static List<MatrixCopy> summing(List<Buffer> inputs, Buffer output) {
    DeviceMatrix.checkOnGpu("the output", output);
    DeviceMatrix to = DeviceMatrix.of(output, 1, output.count());
    List<MatrixCopy> copies = new ArrayList<>();
    for (DeviceMatrix from : asRows("input", inputs)) {
      if (!isAlike(from, to)) {
        throw new IllegalArgumentException(
            "input %d is %s, but the output is %s".formatted(copies.size(), from.buffer(), output));
      } else if (from.overlaps(to) && !from.coincidesWith(to)) {
        throw new IllegalArgumentException(
            "input %d overlaps the output, and is not the same buffer".formatted(copies.size()));
      }
      copies.add(new MatrixCopy(copies.size(), from, to));
    }
    if (copies.isEmpty()) {
      throw new IllegalArgumentException("there is no input; a sum needs at least one");
    }
    return copies;
  }

  private void checkUnwritten(List<MatrixCopy> copies) {
    for (MatrixCopy other : copies) {
      if (from.overlaps(other.to) && !other.isInPlace()) {
        throw new IllegalArgumentException(
            "input %d overlaps output %d".formatted(index, other.index));
      }
    }
  }

  boolean isInPlace() {
    return from.coincidesWith(to);
  }

  private static boolean isAlike(DeviceMatrix one, DeviceMatrix other) {
    return one.type().equals(other.type())
        && one.rows() == other.rows()
        && one.columns() == other.columns();
  }
}
