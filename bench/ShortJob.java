// The least that a job can do. `bench/compare start` times it.

import dev.ucc.Context;
import dev.ucc.Ucc;

void main() {
  try (Context context = Ucc.init()) {
    context.world().barrier();
  }
}
