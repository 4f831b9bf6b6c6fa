package dev.ucc.tests.cluster;

import static dev.ucc.testing.Subprocess.require;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Ranks that no launcher watches, on hosts between which packets vanish. */
class CutTest extends ClusterScript {
  private List<String> whileUp(String settings, String script) throws Exception {
    return sh(
        """
        two_hosts
        export UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=n1:29500 UCC_SECRET=shared %s
        UCC_RANK=0 on n1 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Cut >first 2>&1 & first=$!
        UCC_RANK=1 on n2 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Cut >second 2>&1 & second=$!
        until [ -e up-0 ] && [ -e up-1 ]; do kill -0 $first $second; sleep 0.05; done
        %s
        cat first second
        """
            .formatted(settings, script));
  }

  @Test
  void closeOutlastsAShortCut() throws Exception {
    List<String> out =
        whileUp(
            "UCC_WARN_AFTER=3s",
            """
            ip link set to2 nomaster; touch go
            until grep -q 'close: still waiting' second; do kill -0 $second; sleep 0.05; done
            ip link set to2 master hub
            wait $first; wait $second
            """);
    assertEquals(2, out.stream().filter("has 7"::equals).count(), out::toString);
  }

  @Test
  void closeThrowsIfItGivesUp() throws Exception {
    List<String> out =
        whileUp(
            "UCC_TIMEOUT=6s",
            """
            ip link set to2 nomaster; touch go
            fails wait $first; fails wait $second
            """);
    assertSays(out, "close: timed out after 6 s: rank 0 may not have got all that this rank sent");
  }

  @Test
  void aVanishedHostIsNamedLongBeforeTheTimeout() throws Exception {
    List<String> out =
        whileUp(
            "UCC_HOST_TIMEOUT=3s UCC_TIMEOUT=1h",
            """
            ip link set to2 nomaster; touch go
            fails wait $first; fails wait $second
            """);
    assertSays(out, "rank 1 (n2, pid");
    assertSays(out, "is cut off: its host has not answered for 3 s");
    assertSays(out, "is frozen or cut off, and may not have got all that this rank sent");
    assertFalse(out.contains("has 7"), out::toString);
  }

  @Test
  void aStoppedRankIsNoVanishedHost() throws Exception {
    List<String> out =
        whileUp(
            "UCC_HOST_TIMEOUT=2s",
            """
            kill -STOP $second; touch go; sleep 6; kill -CONT $second
            wait $first; wait $second
            """);
    assertEquals(List.of("has 7", "has 7"), out);
  }

  @Test
  void aResetConnectionToTheStoreIsNoDeath() throws Exception {
    require("nft");
    List<String> out =
        whileUp(
            "",
            """
            port=$(on n1 ss -Htn state established | awk '$4 ~ /10.9.0.2/ { print $3 }' | sort | uniq -d | sed 's/.*://')
            kill -STOP $second
            on n2 nft "add table inet cut; add chain inet cut in { type filter hook input priority 0; }; add rule inet cut in tcp sport $port reject with tcp reset"
            touch go; fails wait $first; kill -KILL $second
            """);
    assertSays(out, "lost its connection to the job's store (Connection reset");
  }
}
