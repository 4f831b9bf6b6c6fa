package dev.ucc.tools.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Machine;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostListsTest {
  @TempDir Path folder;

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("hosts"), text).toString();
  }

  private static String show(List<Host> hosts) {
    return hosts.stream().map(host -> host.name() + "*" + host.slots()).collect(joining(" "));
  }

  private static void assertRefused(String words, Executable action) {
    String message = assertThrows(LaunchException.class, action).getMessage();
    assertTrue(message.contains(words), message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a slots=2\nb slots=1\n",
        "a:2\nb",
        "a\nb\nA\n",
        "\uFEFF# two hosts\r\n\r\n\ta\tSlots = 2  # the large one\r\nb\u00a0max-slots=1\r\n",
        "a:2 ifhn=a-ib binding=user:0,1\rb cpu=1\r",
      })
  void everyDialectMeansTheSame(String text) throws IOException {
    assertEquals("a*2 b*1", show(read(List.of(), file(text))));
    String wide = Files.writeString(folder.resolve("wide"), text, UTF_16).toString();
    assertSaysToSaveAsUtf8(wide);
  }

  @Test
  void aStrayByteMattersOnlyOutsideAComment() throws IOException {
    Path file = folder.resolve("latin");
    assertEquals(
        "a*2", show(read(List.of(), Files.writeString(file, "a:2 # café", ISO_8859_1).toString())));
    assertSaysToSaveAsUtf8(Files.writeString(file, "a user=rené", ISO_8859_1).toString());
  }

  private void assertSaysToSaveAsUtf8(String file) {
    String message = assertThrows(LaunchException.class, () -> read(List.of(), file)).getMessage();
    assertTrue(message.endsWith("save it as UTF-8"), message);
  }

  @Test
  void addressesAndUsersAreRead() throws IOException {
    String text = "fd00::2\n[fd00::3]:2\nfe80::4%eth0 slots=3\nme@[::5]\n10.0.0.1:4 user=you\n";
    assertEquals(
        "fd00::2*1 fd00::3*2 fe80::4%eth0*3 me@::5*1 you@10.0.0.1*4",
        show(read(List.of(), file(text))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-oProxyCommand=x",
        "-v@a",
        "me@-v",
        "a user=-v",
        "a;b",
        "$(a)",
        "a b",
        "a 2",
        "a:",
        "a:0",
        "a:two",
        "a:2:3",
        "[a]",
        "a slots=-1",
        "a:2 slots=2",
        "a slots=3 max_slots=2",
        "a slot=2"
      })
  void aBadEntryIsNamed(String entry) {
    assertRefused("line 3: ", () -> read(List.of(), file("# hosts\nok\n" + entry)));
    assertRefused("-H ok," + entry, () -> read(List.of("ok," + entry), null));
  }

  @Test
  void aFileMustNameAHost() {
    assertRefused("names no host", () -> read(List.of(), file("# none\n")));
    assertRefused("cannot read", () -> read(List.of(), folder + "/absent"));
  }

  @Test
  void aListChoosesAmongTheHostsOfAFile() throws IOException {
    String file = file("a:2\nb:3\nc:4\n");
    assertEquals("c*4 a*1", show(read(List.of("c", "a:1"), file)));
    assertRefused("d is not in", () -> read(List.of("d"), file));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a:2,b:2 | 3 | false | aab",
        "a,b,a | 7 | false | aabaaba",
        "a:3,b:1 | 6 | true | abaaab",
        "a slots=1 max_slots=2,b | 6 | false | ababbb",
      })
  void ranksTakeSlotsInRounds(String list, int ranks, boolean byNode, String expected) {
    RankPlacement placement = RankPlacement.of(read(List.of(list), null), ranks, byNode);
    assertEquals(expected, placement.hostOfRank().stream().map(Host::name).collect(joining()));
  }

  @Test
  void maxSlotsIsNeverExceeded() {
    List<Host> hosts = read(List.of("a max_slots=2,b max_slots=1"), null);
    assertRefused("add up to 3", () -> RankPlacement.of(hosts, 4, false));
  }

  @Test
  void thisHostIsKnownByItsNames() {
    for (String name : List.of("LocalHost", "127.0.0.1", Machine.hostName())) {
      assertTrue(new Host(name, 1, 1).isLocal(), name);
    }
    for (String name : List.of("me@localhost", "192.0.2.77", Machine.hostName() + "0")) {
      assertFalse(new Host(name, 1, 1).isLocal(), name);
    }
  }

  private static List<Host> read(List<String> lists, String file) {
    return HostLists.read(lists, file, List::of);
  }

  @Test
  void readsTheRestOfOpenMpisForms() throws IOException {
    String text =
        "^B\n/* two\nlines */ a slots=2 slots-max=3 port=2222 // note\nb\nc cpu_max=4 user-name=me\n";
    assertEquals(
        List.of(new Host("a", 2222, 2, 3), new Host("me@c", 4, 4)), read(List.of(), file(text)));
    assertEquals("a*2", show(read(List.of("^c"), file(text))));
    assertRefused("line 3: port must be", () -> read(List.of(), file("/*\n*/\na port=65536")));
    assertRefused("leaves no host", () -> read(List.of(), file("a\n^a")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SLURM_JOB_NODELIST=n[08-10,3],gpu SLURM_TASKS_PER_NODE=2(x3),1,4 | n08*2 n09*2 n10*2 n3*1 gpu*4
          SLURM_NODELIST=r[1-2]n[1,5]-ib                                   | r1n1-ib*1 r1n5-ib*1 r2n1-ib*1 r2n5-ib*1
          SLURM_JOB_NODELIST=a,b SLURM_STEP_ID=4294967290                  | a*1 b*1
          SLURM_JOB_NODELIST=a,b SLURM_STEP_ID=0 SLURM_PTY_PORT=1          | a*1 b*1
          SLURM_JOB_NODELIST=a,b SLURM_STEP_ID=0                           | ''
          SLURM_JOB_NODELIST=a,b UCC_RANK=0                                | ''
          PBS_NODEFILE=FILE                                                | a*2 b*1
          """)
  void anAllocationGivesItsHosts(String variables, String hosts) throws IOException {
    Map<String, String> environment = new HashMap<>();
    for (String each : variables.replace("=FILE", "=" + file("a\na\nb\n")).split(" ", -1)) {
      environment.put(each.split("=", 2)[0], each.split("=", 2)[1]);
    }
    assertEquals(hosts, show(Allocation.of(environment).hosts()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"n[", "n[2-1]", "n[a]", "n[1-999999999]", "-oProxyCommand", "a,,b"})
  void aDamagedAllocationIsRefused(String nodes) {
    assertRefused("cannot read Slurm's", () -> Allocation.of(Map.of("SLURM_JOB_NODELIST", nodes)));
  }
}
