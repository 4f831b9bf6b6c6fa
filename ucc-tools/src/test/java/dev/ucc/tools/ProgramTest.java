package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.OperatingSystemMXBean;
import dev.ucc.tools.Run.Result;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The kinds of program, and the JVM that a rank gets. */
class ProgramTest extends Sandbox {
  private static final long MEMORY_BYTES =
      ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();

  private static void jdkTool(String name, String... arguments) {
    assertEquals(
        0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
  }

  /** Compiles {@code app.Main}, which prints an expression, into the folder {@code classes}. */
  private String compilePrinting(String expression) throws Exception {
    Path source =
        write(
            "src/app/Main.java",
            "package app; class Main { void main(String[] args) { IO.println(%s); } }"
                .formatted(expression));
    String classes = folder.resolve("classes").toString();
    jdkTool("javac", "-d", classes, source.toString());
    return classes;
  }

  @Test
  void aSourceFileRunsWithTheLibraryAndFastPathsAndNoWarning() throws Exception {
    write(
        "my dir/Fast.java",
        """
        import java.lang.foreign.MemorySegment;
        import jdk.incubator.vector.IntVector;
        void main(String[] args) {
          MemorySegment.NULL.reinterpret(0); // Warns without native access.
          IO.println(IntVector.SPECIES_128.length() + " " + dev.ucc.Buffer.of(new int[5]).count()
              + " " + args[0] + " " + System.getProperty("p"));
        }
        """);
    Result result = uccrun("-n", "2", "-J-Dp=a=b c", "my dir/Fast.java", "x");
    assertEquals(List.of("4 5 x a=b c", "4 5 x a=b c"), result.sortedLines());
    assertEquals(List.of(), filesIn("tmp"));
  }

  @Test
  @Tag("long")
  void sourcesAreCompiledOnceAndAgainAfterAnyChanges() throws Exception {
    write("Main.java", "void main() { IO.println(Other.WORD); }");
    write("Other.java", "class Other { static final String WORD = \"old\"; }");
    String ranks = uccrun("-n", "2", "-J-verbose:class", "Main.java").cleanOut();
    assertEquals(List.of("old", "old"), ranks.lines().filter(l -> !l.startsWith("[")).toList());
    assertEquals(0, ranks.lines().filter(l -> l.contains("com.sun.tools.javac")).count());

    Path entry = folder.resolve("cache/ucc/programs/" + filesIn("cache/ucc/programs").getFirst());
    Object inode = Files.getAttribute(entry, "unix:ino");
    assertEquals("old\n", uccrun("Main.java").cleanOut());
    assertEquals(inode, Files.getAttribute(entry, "unix:ino"));

    write("Other.java", "class Other { static final String WORD = \"new\"; }");
    assertEquals("new\n", uccrun("Main.java").cleanOut());

    Files.writeString(entry, "damaged");
    assertEquals("new\n", uccrun("Main.java").cleanOut());
  }

  @Test
  void aCompileErrorIsShownOnce() throws Exception {
    write("Bad.java", "void main() {\n  int i = missing;\n}");
    Result result = uccrun("-n", "3", "Bad.java");
    result.assertFailed(1, "Bad.java does not compile", "Bad.java:2: error");
    assertEquals(1, result.err().lines().filter(line -> line.contains("error")).count());
  }

  @Test
  void ranksMeetAtTheStoreAndTheirFilesAreRemoved() throws Exception {
    write(
        "Join.java",
        """
        import dev.ucc.bootstrap.*;
        void main(String[] args) throws Exception {
          var env = System.getenv();
          var place = Rendezvous.launched(env.get("UCC_RANK"), env.get("UCC_WORLD_SIZE"),
              env.get("UCC_RENDEZVOUS"), env.get("UCC_SECRET"));
          if (args.length > 0 && place.rank() == 1) return;
          var settings = dev.ucc.core.context.Startup.catalog(Map.of(), List.of()).configuration();
          try (var store = StoreClient.connect(place, 60_000_000_000L, settings)) {
            store.send(new Message.Join(place.rank(), place.size(), new byte[0]));
            Message answer = store.poll(60_000_000_000L);
            if (answer instanceof Message.Joined joined) {
              String name = "ucc-" + joined.jobId() + "-" + place.rank();
              Files.createFile(Path.of(System.getProperty("ucc.tl.shm.dir"), name));
              IO.println(joined.cards().size() + " joined");
            } else {
              IO.println(answer);
            }
          }
        }
        """);
    Files.createDirectory(folder.resolve("other"));
    Result result = uccrun("-n", "2", "-J-Ducc.tl.shm.dir=other", "Join.java");
    assertEquals(List.of("2 joined", "2 joined"), result.sortedLines());
    assertEquals(List.of(), filesIn("other"));

    assertEquals(
        "Died[rank=1, how=exited with status 0 before it joined]\n",
        uccrun("-n", "2", "Join.java", "without rank 1").cleanOut());
  }

  @Test
  void aMainClassAndAJarRun() throws Exception {
    String classes = compilePrinting("args[0]");
    assertEquals("a\n", uccrun("-cp", "classes", "app.Main", "a").cleanOut());

    String jar = Files.createDirectory(folder.resolve("lib")).resolve("app.jar").toString();
    jdkTool("jar", "-cf", jar, "-C", classes, ".");
    assertEquals("b\n", uccrun("-cp", "lib/*", "app.Main", "b").cleanOut());
    uccrun(jar).assertFailed(126, "has no Main-Class");

    jdkTool("jar", "-cfe", jar, "app.Main", "-C", classes, ".");
    assertEquals("c\n", uccrun("lib/app.jar", "c").cleanOut());
  }

  @Test
  void aJarsManifestIsObeyed() throws Exception {
    compilePrinting("Object.class.getModule().isOpen(\"java.nio\", Main.class.getModule())");
    Path manifest =
        write(
            "manifest",
            "Main-Class: app.Main\nClass-Path: classes/\nAdd-Opens: java.base/java.nio\n");
    String jar = folder.resolve("app.jar").toString();
    jdkTool("jar", "-cfm", jar, manifest.toString(), "-C", folder.toString(), "src");
    assertEquals("true\n", uccrun("app.jar").cleanOut());
  }

  @Test
  @Tag("long")
  void heapsShareThreeQuartersOfMemoryUnlessTold() throws Exception {
    compilePrinting("Runtime.getRuntime().maxMemory()");
    double share = (double) maxHeap("-n", "3") / MEMORY_BYTES;
    assertTrue(share > 0.22 && share <= 0.25, "a rank has " + share);

    assertEquals(64 << 20, maxHeap("-J-Xmx64m"));
    assertTrue(maxHeap("-n", "2", "-J-XX:MaxRAMPercentage=60") > 0.55 * MEMORY_BYTES);
  }

  private long maxHeap(String... options) throws Exception {
    List<String> arguments =
        join(List.of(options), List.of("-J-XX:+UseG1GC", "-cp", "classes", "app.Main"));
    return Long.parseLong(uccrun(arguments.toArray(String[]::new)).sortedLines().getFirst());
  }

  @Test
  void aProgramThatCannotRunIsExplained() throws Exception {
    write("notes", "");
    write("Idle.java", "class Idle {}");
    uccrun("Absent.java").assertFailed(127, "Absent.java: no such file");
    uccrun("notes").assertFailed(127, "neither a command", "write ./notes");
    uccrun("./notes").assertFailed(126, "not executable");
    uccrun("Idle.java").assertFailed(126, "no main method");
  }

  @Test
  @Tag("long")
  void aSiblingIsCompiledWhenItIsAskedForByName() throws Exception {
    write(
        "Main.java",
        """
        class Main {
          static int secret = 41;
          public static void main(String[] names) throws Exception {
            secret++;
            IO.println(Class.forName(names[0]).getDeclaredConstructor().newInstance());
          }
        }
        """);
    write(
        "Plugin.java",
        "class Plugin { static class Inner { public String toString() { return Other.WORD + Main.secret; } } }");
    write("Other.java", "class Other { static String WORD = \"is \"; }");
    write("Broken.java", "class Broken { int i = missing; }");
    assertEquals("is 42\n", uccrun("Main.java", "Plugin$Inner").cleanOut());
    uccrun("Main.java", "Broken").assertFailed(1, "Broken.java:1: error");
    uccrun("Main.java", "Absent").assertFailed(1, "ClassNotFoundException: Absent");
  }
}
