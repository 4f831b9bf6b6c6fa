package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;
import io.netty.channel.epoll.Epoll;
import io.netty.util.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A program keeps its own Netty 4.1, which Arrow needs, and tcp keeps epoll beside it. */
@Tag("long")
class OtherNettyTest extends Processes {
  private static final String THEIRS = entries("(netty|arrow|slf4j)-[^/]+\\.jar");
  private static final String OPENS = "--add-opens=java.base/java.nio=ALL-UNNAMED";

  static final class Both {
    static void main() throws Exception {
      Epoll.ensureAvailability();
      try (RootAllocator allocator = new RootAllocator();
          ArrowBuf buffer = allocator.buffer(8);
          Context context = Ucc.init()) {
        buffer.setLong(0, 21);
        long sum = context.world().allreduce(buffer.getLong(0), ReduceOp.SUM);
        boolean epoll =
            Files.readString(Path.of("/proc/self/maps")).contains("libdev_ucc_tl_tcp_shaded_netty");
        IO.println(
            String.join(
                " ",
                "" + sum,
                Version.identify().get("netty-common").artifactVersion().substring(0, 3),
                "" + epoll,
                "" + ModuleLayer.boot().findModule("dev.ucc.tl.tcp").isPresent()));
      }
    }
  }

  static final class Barrier {
    static void main() {
      try (Context context = Ucc.init()) {
        context.world().barrier();
      }
    }
  }

  @Override
  protected Map<String, String> environment() {
    return Map.of("UCC_TLS", "tcp");
  }

  private void assertPrints(String line, List<String> command) throws Exception {
    Outcome job = run(command);
    assertEquals(new Outcome(0, List.of(line, line), job.err()), job);
  }

  private static List<String> java(String... arguments) {
    List<String> command = uccrunCommand(2, JAVA, OPENS);

    command.addAll(List.of(arguments));
    command.add(Both.class.getName());
    return command;
  }

  @Test
  void underTheLauncherWhoseJarsComeFirst() throws Exception {
    List<String> command = uccrun(2, "-J" + OPENS, Both.class.getName());
    command.set(command.indexOf(PROGRAMS), PROGRAMS + ":" + THEIRS);
    assertPrints("42 4.1 true false", command);
  }

  @Test
  void withTheirJarsFirst() throws Exception {
    assertPrints(
        "42 4.1 true false",
        java(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            String.join(":", THEIRS, LIBRARY, PROGRAMS)));
  }

  @Test
  void onTheModulePath() throws Exception {
    String modules =
        "--module-path="
            + entries("(ucc-api|tl-tcp)/target/[^/]+|netty-(common|buffer)-[^/]+\\.jar");
    String rest = "--class-path=" + THEIRS + ":" + PROGRAMS;
    // Arrow adds classes to Netty's packages, so it cannot be beside Netty's modules.
    String ours = "--module-path=" + entries("(ucc-api|tl-tcp)/target/[^/]+");
    assertPrints(
        "42 4.1 true true",
        java(
            ours,
            "--add-modules=dev.ucc",
            "--enable-native-access=dev.ucc.tl.tcp,ALL-UNNAMED",
            rest));
    assertPrints("42 4.1 false true", java(ours, "--add-modules=dev.ucc", rest));

    List<String> beside =
        java(
            modules,
            "--add-modules=ALL-MODULE-PATH",
            "--enable-native-access=dev.ucc.tl.tcp",
            "-cp",
            PROGRAMS);
    beside.set(beside.size() - 1, Barrier.class.getName());
    assertTrue(run(beside).cleanOut().isEmpty());
  }
}
