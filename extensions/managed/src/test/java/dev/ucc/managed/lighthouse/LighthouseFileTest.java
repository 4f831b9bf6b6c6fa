package dev.ucc.managed.lighthouse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.protocol.DurableFiles;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.StateVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LighthouseFileTest {
  private static final List<MemberId> PEERS = List.of(new MemberId("a", 1), new MemberId("é", 2));
  private static final JobRecord WRITTEN =
      JobRecord.NONE.formed(7, PEERS, new StateVersion(-1, 0)).committed(new StateVersion(7, 1));

  @TempDir Path folder;

  private Path written() throws IOException {
    Path path = folder.resolve("file");
    LighthouseFile file = new LighthouseFile(path, "boot");
    assertEquals(Journal.Certainty.NONE, file.certainty());
    file.write(WRITTEN);
    file.commit(new StateVersion(7, 2));
    file.close();
    return path;
  }

  @Test
  void theLastCommitIsSureOnlyUntilTheHostRestarts() throws IOException {
    Path path = written();
    LighthouseFile same = new LighthouseFile(path, "boot");
    assertEquals(WRITTEN.committed(new StateVersion(7, 2)), same.past());
    assertEquals(Journal.Certainty.EXACT, same.certainty());
    assertEquals(Journal.Certainty.LAST_QUORUM, new LighthouseFile(path, "another").certainty());
    JobRecord finished = same.past().withFinisher("a", 5);
    same.write(finished);
    assertEquals(finished, new LighthouseFile(path, "boot").past());
  }

  @Test
  void damageIsRefusedButATornCommitOnlyCostsCertainty() throws IOException {
    Path path = written();
    byte[] sound = Files.readAllBytes(path);
    Random random = new Random(1);
    for (int i = 0; i < sound.length; i++) {
      byte[] flipped = sound.clone();
      flipped[i] ^= (byte) (1 << random.nextInt(8));
      Files.write(path, flipped);
      if (i >= 16 && i < 36) {
        assertEquals(WRITTEN, new LighthouseFile(path, "boot").past());
        assertEquals(Journal.Certainty.LAST_QUORUM, new LighthouseFile(path, "boot").certainty());
      } else {
        assertRefused(path, "is damaged");
      }
      Files.write(path, Arrays.copyOf(sound, i));
      assertRefused(path, "is damaged");
    }
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Path path = written();
    byte[] bytes = Files.readAllBytes(path);
    ByteBuffer view = ByteBuffer.wrap(bytes).putInt(8, 2);
    view.putInt(12, DurableFiles.checksum(view, 0, 12));
    assertRefused(Files.write(path, bytes), "has format 2");
  }

  private static void assertRefused(Path path, String words) {
    String text =
        assertThrows(IOException.class, () -> new LighthouseFile(path, "boot")).getMessage();
    assertTrue(text.contains(words), text);
  }
}
