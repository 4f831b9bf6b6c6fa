package dev.ucc.tl.tcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tl.tcp.fake.TwoRanks;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only a new JVM shows: warnings, loaded classes, threads, and the choice of backend. */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
class FreshJvmTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String NATIVE = "--enable-native-access=";
  private static final String ON =
      "epoll: on, as native access is allowed; native buffers are not copied";
  private static final String OFF = "epoll: off, so NIO is used; ";

  @Test
  void aJobWithoutLinksLoadsNoNetty() throws Exception {
    String output = java("-verbose:class", "-cp", CLASS_PATH, TwoRanks.class.getName(), "idle");
    assertTrue(output.contains("dev.ucc.tl.tcp.TcpContext"));
    assertFalse(output.contains("io.netty"));
  }

  @Test
  void onTheClassPath() throws Exception {
    assertQuiet(OFF + "it needs " + NATIVE + "ALL-UNNAMED", "-cp", CLASS_PATH);
    assertQuiet(ON, NATIVE + "ALL-UNNAMED", "-cp", CLASS_PATH);
  }

  private static void assertQuiet(String description, String... options) throws Exception {
    var arguments = new ArrayList<>(List.of(options));
    arguments.add(TwoRanks.class.getName());
    assertEquals(
        List.of(
            "idle: 0 false", "received: 42", "new threads: []", "new properties: []", description),
        java(arguments.toArray(String[]::new)).lines().toList());
  }

  private static String java(String... arguments) throws Exception {
    return Subprocess.output(
        Subprocess.concat(List.of(Subprocess.JAVA), Subprocess.QUICK_START, List.of(arguments)));
  }
}
