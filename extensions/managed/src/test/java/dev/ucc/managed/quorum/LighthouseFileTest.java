package dev.ucc.managed.quorum;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
  private static final List<Peer> PEERS = List.of(new Peer("a", 1), new Peer("é", 2));
  private static final Past WRITTEN =
      Past.NONE.formed(7, PEERS, new Version(-1, 0)).committed(new Version(7, 1));

  @TempDir Path folder;

  private Path written() throws IOException {
    Path path = folder.resolve("file");
    LighthouseFile file = new LighthouseFile(path, "boot");
    assertEquals(Journal.Certainty.NONE, file.certainty());
    file.write(WRITTEN);
    file.commit(new Version(7, 2));
    file.close();
    return path;
  }

  @Test
  void theLastCommitIsSureOnlyUntilTheHostRestarts() throws IOException {
    Path path = written();
    LighthouseFile same = new LighthouseFile(path, "boot");
    assertEquals(WRITTEN.committed(new Version(7, 2)), same.past());
    assertEquals(Journal.Certainty.EXACT, same.certainty());
    assertEquals(Journal.Certainty.LAST_QUORUM, new LighthouseFile(path, "another").certainty());
    Past finished = same.past().withFinisher("a", 5);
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
