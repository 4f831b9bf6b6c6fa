package dev.ucc.tests.cluster;

import static dev.ucc.testing.Subprocess.require;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What someone between two hosts can read and alter. Each test also shows the same without TLS. */
class WireTest extends ClusterScript {
  private static final String START =
      """
      export UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=n1:29500 UCC_SECRET=shared
      UCC_RANK=0 on n1 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Marked >first 2>&1 & first=$!
      UCC_RANK=1 on n2 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Marked >second 2>&1 & second=$!
      until [ -e up-0 ] && [ -e up-1 ]; do kill -0 $first $second; sleep 0.05; done
      """;

  /** Runs a script twice under a capture, and prints which of the words each capture holds. */
  private List<String> captured(String script, String... words) throws Exception {
    require("tcpdump");
    return sh(
        """
            two_hosts
            for setting in '' UCC_ENCRYPT=no; do
              rm -f up-* go; : >listening
              on n2 tcpdump -Z root -i eth0 -U --immediate-mode -w - >capture 2>listening & capture=$!
              until grep -q 'listening on' listening; do kill -0 $capture; sleep 0.05; done
              (
                [ -z "$setting" ] || export "$setting"
                %s
              ) >/dev/null
              on n2 bash -c 'echo THE-END >/dev/udp/10.9.0.1/9'
              until grep -aq THE-END capture; do sleep 0.05; done
              kill $capture; wait $capture || true
              for word in %s; do
                if grep -aq $word capture; then echo "${setting:-default} $word"; fi
              done
            done
            """
            .formatted(script, String.join(" ", words)));
  }

  @Test
  void neitherDataNorTheStoresTrafficCanBeRead() throws Exception {
    assertEquals(
        List.of("UCC_ENCRYPT=no GRADIENT", "UCC_ENCRYPT=no HOSTNAME"),
        captured(START + "touch go; wait $first; wait $second", "GRADIENT", "HOSTNAME"));
  }

  /** The second member starts late, so it gets the state by healing. */
  @Test
  void neitherHealingNorTheLighthousesTrafficCanBeRead() throws Exception {
    String script =
        """
        export UCC_LIGHTHOUSE=n1:29510 UCC_SECRET=shared-0123456789abcdef XDG_STATE_HOME=$(mktemp -d)
        on n1 ucc lighthouse --address 10.9.0.1:29510 2>/dev/null & lighthouse=$!
        on n1 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.MarkedMember first & first=$!
        until [ -e up-first ]; do kill -0 $first; sleep 0.05; done
        on n2 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.MarkedMember MEMBERNAME
        wait $first; kill $lighthouse; wait $lighthouse || true
        """;
    assertEquals(
        List.of("UCC_ENCRYPT=no WEIGHTS", "UCC_ENCRYPT=no MEMBERNAME"),
        captured(script, "WEIGHTS", "MEMBERNAME"));
  }

  /** The rule sets four bytes in each long packet. TCP's checksum is left to the virtual link. */
  private List<String> altered(String settings, String wait) throws Exception {
    require("nft");
    return sh(
        """
        two_hosts; rm -f up-* go
        export UCC_STATUS=no %s
        %s
        on n2 nft "add table inet alter; add chain inet alter out { type filter hook output priority 0; }"
        on n2 nft "add rule inet alter out meta l4proto tcp meta length gt 1400 @th,8000,32 set 0x12345678"
        touch go; %s
        cat first second
        """
            .formatted(settings, START, wait));
  }

  @Test
  void alteredBytesFailTheTeam() throws Exception {
    List<String> out = altered("", "fails wait $first; fails wait $second");
    assertSays(out, "PeerFailedException");
    assertSays(out, "its encrypted data was damaged or altered on the way");
    assertFalse(out.contains("wrong"), out::toString);
    assertEquals(List.of("wrong", "right"), altered("UCC_ENCRYPT=no", "wait $first; wait $second"));
  }
}
