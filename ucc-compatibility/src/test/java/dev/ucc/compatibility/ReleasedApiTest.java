package dev.ucc.compatibility;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the checkout to the listing of the last release. See docs/compatibility.md. */
class ReleasedApiTest {
  private static final Path RELEASED = Path.of("released/api.txt");

  /** Which {@code bin/check-api --release} copies over the other, if all tests pass. */
  private static final Path CURRENT = Path.of("target/api.txt");

  @Test
  void allThatWasReleasedIsStillThere() throws Exception {
    Listing current = Product.listing();
    List<String> lines = new ArrayList<>(current.lines());
    lines.addFirst("# Written by bin/check-api --release. Do not edit; see docs/compatibility.md.");
    Files.write(CURRENT, lines);

    Listing released = Listing.parse(Files.readAllLines(RELEASED));
    assertTrue(released.lines().contains("artifacts: ucc-api"), RELEASED + " is no listing");
    List<String> breaks = current.breaksSince(released);
    assertTrue(
        breaks.isEmpty(),
        "this would break programs for the last release; see docs/compatibility.md\n  "
            + String.join("\n  ", breaks)
            + "\n");
  }
}
