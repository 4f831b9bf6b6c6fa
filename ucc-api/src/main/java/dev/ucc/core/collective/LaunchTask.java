package dev.ucc.core.collective;

import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlLaunch;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.TlTeam;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sees a device's collective to its end, while the ranks compare signatures over their links. */
final class LaunchTask implements TlTask {
  private final TlTeam team;
  private final TlAlgorithm algorithm;
  private final TlTask signatures;
  private @Nullable SignedCall call;
  private boolean compared;

  LaunchTask(TlTeam team, TlAlgorithm algorithm, TlTask signatures) {
    this.team = team;
    this.algorithm = algorithm;
    this.signatures = signatures;
  }

  /** Hands a call to the device, which may be before its turn, unless that has been done. */
  TlLaunch launch(SignedCall launched) throws IOException {
    if (launched.launch == null) {
      launched.launch = team.launch(algorithm, launched);
    }
    return launched.launch;
  }

  @Override
  public void start(TlCall started) {
    call = (SignedCall) started;
    compared = false;
    signatures.start(started);
  }

  @Override
  public int progress() throws IOException {
    TlLaunch launch = launch(Objects.requireNonNull(call));
    int state = compared ? IDLE : signatures.progress();
    compared |= state == DONE;
    if (launch.isComplete() && compared) {
      return DONE;
    }
    return state == IDLE ? IDLE : WORKED;
  }

  @Override
  public void abandon() {
    signatures.abandon();
  }
}
