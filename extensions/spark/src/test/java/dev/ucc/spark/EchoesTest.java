package dev.ucc.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.PeerFailedException;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EchoesTest {
  @Test
  void anAbortIsAnEchoOnAllOtherRanksHoweverTheTeamNumbersThem() {
    List<Boolean> echoes =
        Ucc.builder()
            .callLocal(
                3,
                world -> {
                  Team reversed = world.split(0, -world.rank());
                  if (world.rank() == 0) {
                    reversed.abort("enough");
                  }
                  UccException error = assertThrows(UccException.class, reversed::barrier);
                  world.barrier();
                  return SecondaryFailures.isEcho(new IllegalStateException(error));
                });
    assertEquals(List.of(false, true, true), echoes);
  }

  @Test
  void theTypeDecidesAndNotTheWords() {
    assertTrue(SecondaryFailures.isEcho(new PeerFailedException("gone", 1)));
    assertFalse(
        SecondaryFailures.isEcho(
            new UccException("barrier: rank 1 (host, pid 2) aborted the team")));
  }
}
