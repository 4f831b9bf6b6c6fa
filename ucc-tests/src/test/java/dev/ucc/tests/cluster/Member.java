package dev.ucc.tests.cluster;

import dev.ucc.managed.Manager;

/** Prints MPICH's rank, and the place in its first quorum. */
final class Member {
  private Member() {}

  static void main() {
    try (Manager manager = Manager.builder().state(_ -> {}, _ -> {}).build()) {
      manager.startQuorum();
      manager.team().barrier();
      System.out.println(
          System.getenv("PMI_RANK")
              + " is "
              + manager.team().rank()
              + " of "
              + manager.team().size());
    }
  }
}
