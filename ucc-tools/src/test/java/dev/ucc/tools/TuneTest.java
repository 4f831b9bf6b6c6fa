package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The whole {@code ucc perf --tune}, whichever algorithm this machine happens to favour. */
class TuneTest extends Sandbox {
  private static final String SHORT = "allreduce --sizes 64k --iterations 2";

  @BeforeEach
  void stayHere() {
    environment.put("HOME", folder.resolve("home").toString());
    environment.put("UCC_TL_TCP_IFACE", "127.0.0.0/8");
  }

  private Result ucc(String arguments) throws Exception {
    return start(tool(UccCommand.class, arguments.split(" ", -1))).finish();
  }

  @Test
  @Tag("long")
  void theFileIsWrittenHereThoughRankZeroIsElsewhere() throws Exception {
    String own = "UCC_TIMEOUT = 100s\nUCC_TL_HIER_TUNE = allreduce:@ring\n";
    write("home/ucc.conf", own);
    write("ssh", "#!/bin/sh\nexport UCC_HOST_ID=$1; shift; exec \"$@\"\n");
    assertTrue(folder.resolve("ssh").toFile().setExecutable(true));
    String out = ucc("perf --tune --ssh ./ssh -H a:2,localhost --tag-output " + SHORT).cleanOut();
    String written = Files.readString(folder.resolve("ucc.conf"));
    assertTrue(written.startsWith(own), written);
    assertTrue(written.contains("[team_size=3 ppn=2 nnodes=2]"), written);
    assertEquals(own, Files.readString(folder.resolve("home/ucc.conf")));
    assertFalse(out.contains("ucc-tuned"), out);

    // What it says that it chose is what the file then selects.
    String verdict =
        out.lines().filter(l -> l.startsWith("[0] allreduce")).findFirst().orElseThrow();
    boolean kept = verdict.contains("no clear gain among");
    String way = kept ? "hier/ring" : verdict.split(" ", -1)[3];
    String row =
        "allreduce +host +%s +%s .*".formatted(kept ? "0-inf" : "\\S+", way.replace("/", " +"));
    String scores = ucc("info --scores -n 3 --hosts 2 -x UCC_CONFIG_FILE=ucc.conf").cleanOut();
    assertTrue(scores.lines().anyMatch(line -> line.matches(row)), out + scores);
  }

  @Test
  void whatWouldLoseSettingsOrTimeIsRefusedFirst() throws Exception {
    write("ucc.conf", "UCC_TIMEOUT = 100s\n");
    write("other.conf", "UCC_TIMEOUT = 200s\n");
    ucc("perf --tune -x UCC_CONFIG_FILE=other.conf").assertFailed(2, "has settings of its own");
    ucc("perf --tune -x UCC_TL_SHM_TUNE=bcast:0")
        .assertFailed(1, "UCC_TL_SHM_TUNE comes from the environment", "was not written");
    ucc("perf --tune --output no/ucc.conf").assertFailed(1, "there is no folder");
    ucc("perf --tune -n 1").assertFailed(2, "at least 2 ranks");
    ucc("perf --output x.conf").assertFailed(2, "--output names the file for --tune");
    assertEquals(List.of("UCC_TIMEOUT = 100s"), Files.readAllLines(folder.resolve("ucc.conf")));
  }
}
