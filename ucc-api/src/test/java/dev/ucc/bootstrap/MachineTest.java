package dev.ucc.bootstrap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MachineTest {
  @Test
  void readsTheKernelsListOfCores() {
    assertEquals("{2, 3, 4, 8, 10, 11}", Machine.parseCores("\t2-4,8,10-11").toString());
  }
}
