package dev.ucc.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.tools.output.LineMerger.Source;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class LineMergerTest {
  private static final Duration LONG = Duration.ofHours(1);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private LineMerger merger(Duration rest, Duration patience) {
    return new LineMerger(out, rest, patience, Assertions::fail);
  }

  private static Source write(Source source, String text) throws InterruptedException {
    source.write(text.getBytes(UTF_8), text.length());
    return source;
  }

  private void awaitShown(String text) throws InterruptedException {
    while (!out.toString(UTF_8).equals(text)) {
      Thread.sleep(1);
    }
  }

  @Test
  void aLineInPiecesIsHeldWhileOthersPass() throws Exception {
    LineMerger merger = merger(LONG, LONG);
    Source slow = write(merger.open(""), "a\nb");
    write(merger.open(""), "other\n");
    write(slow, "c\n");
    assertEquals("a\nother\nbc\n", out.toString(UTF_8));
  }

  @Test
  void othersWaitForALineThatIsPartlyShown() throws Exception {
    LineMerger merger = merger(Duration.ZERO, LONG);
    Source slow = write(merger.open(""), "start");
    awaitShown("start");
    FutureTask<Source> other = new FutureTask<>(() -> write(merger.open(""), "other\n"));
    Thread thread = Thread.ofPlatform().start(other);
    while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    write(slow, " end\n");
    other.get();
    assertEquals("start end\nother\n", out.toString(UTF_8));
  }

  @Test
  void aLineThatNeverEndsIsBrokenRatherThanMixed() throws Exception {
    LineMerger merger = merger(Duration.ZERO, Duration.ZERO);
    Source slow = write(merger.open("[0] "), "start");
    awaitShown("[0] start");
    write(merger.open("[1] "), "other\n");
    write(slow, "end\n");
    assertEquals("[0] start\n[1] other\n[0] end\n", out.toString(UTF_8));
  }

  @Test
  void aLastLineGetsANewlineOnlyIfAnotherFollows() throws Exception {
    LineMerger merger = merger(LONG, LONG);
    write(merger.open(""), "a").close();
    write(merger.open(""), "b").close();
    assertEquals("a\nb", out.toString(UTF_8));
  }

  @Test
  void aRedrawnLineIsTaggedAgain() throws Exception {
    write(merger(LONG, LONG).open("[0] "), "1%\r2%\r\n\n");
    assertEquals("[0] 1%\r[0] 2%\r\n[0] \n", out.toString(UTF_8));
  }
}
