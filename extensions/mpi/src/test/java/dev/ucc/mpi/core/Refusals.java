package dev.ucc.mpi.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import mpi.MPIException;
import org.junit.jupiter.api.function.Executable;

public final class Refusals {
  private Refusals() {}

  public static void assertRefused(int errorClass, Executable call) {
    Exception error = assertThrows(Exception.class, call);
    int actual =
        error instanceof MpiError inner
            ? inner.getErrorClass()
            : ((MPIException) error).getErrorClass();
    assertEquals(errorClass, actual, error.getMessage());
  }
}
