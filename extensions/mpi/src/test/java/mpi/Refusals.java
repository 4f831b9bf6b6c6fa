package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.function.Executable;

final class Refusals {
  private Refusals() {}

  static void assertRefused(int errorClass, Executable call) {
    MPIException error = assertThrows(MPIException.class, call);
    assertEquals(errorClass, error.getErrorClass(), error.getMessage());
  }
}
