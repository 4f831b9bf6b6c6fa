package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The lighthouse, alone and in the launcher. */
class LighthouseTest extends Sandbox {
  private Run startLighthouse(String... arguments) throws Exception {
    return start(join(tool(UccCommand.class, "lighthouse"), List.of(arguments)));
  }

  private Result lighthouse(String... arguments) throws Exception {
    return startLighthouse(arguments).finish();
  }

  @Test
  @Tag("long")
  void aJobUsesTheUsersLighthouseWhoseStatusSaysWhyItWaits() throws Exception {
    environment.put("UCC_SECRET", "the user's own");
    Run server = startLighthouse("--address", "127.0.0.1:0", "--min-replicas", "2");
    environment.put("UCC_LIGHTHOUSE", server.readLine().replace("UCC_LIGHTHOUSE=", ""));
    write(
        "Member.java",
        """
        void main(String[] args) {
          var builder = dev.ucc.managed.Manager.builder().name(args[0]);
          try (var manager = builder.state(_ -> {}, _ -> {}).build()) {
            manager.startQuorum();
            IO.println(manager.shouldCommit() + " " + manager.members());
          }
        }
        """);
    Run first = startUccrun("Member.java", "first");
    await("no reason is given", () -> lighthouse("--status").cleanOut().contains("1 did"));
    lighthouse().assertFailed(1, "cannot listen");

    assertEquals("true 2\n", uccrun("Member.java", "second").cleanOut());
    assertEquals("true 2\n", first.finish().cleanOut());
    environment.put("UCC_SECRET", "another");
    lighthouse("--status").assertFailed(1, "secret");
  }

  @Test
  void aRankCanAskTheLaunchersLighthouse() throws Exception {
    List<String> status = tool(UccCommand.class, "lighthouse", "--status");
    String out = start(join(tool(UccrunCommand.class), status)).finish().cleanOut();
    assertTrue(out.contains("quorum"), out);
  }

  @Test
  void aJobWithinAJobHasItsOwn() throws Exception {
    List<String> outer =
        tool(UccrunCommand.class, "sh", "-c", "echo $UCC_LIGHTHOUSE; exec \"$@\"", "sh");
    List<String> inner = tool(UccrunCommand.class, "printenv", "UCC_LIGHTHOUSE");
    List<String> addresses = start(join(outer, inner)).finish().sortedLines();
    assertNotEquals(addresses.get(0), addresses.get(1));
  }

  @Test
  void misuseIsExplained() throws Exception {
    lighthouse("--address", "127.0.0.1:0").assertFailed(2, "set UCC_SECRET");
    environment.put("UCC_SECRET", "a secret");
    lighthouse("--address", "29510").assertFailed(2, "'29510' is not HOST:PORT");
    uccrun("-n", "2", "--min-replicas", "3", "true").assertFailed(2, "only 2 ranks");
    lighthouse("--status", "--min-replicas", "2").assertFailed(2, "not for --status");
  }
}
