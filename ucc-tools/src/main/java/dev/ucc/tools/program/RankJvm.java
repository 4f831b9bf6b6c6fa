package dev.ucc.tools.program;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code java} command line of a rank. */
public final class RankJvm {
  /**
   * The flags that turn on the library's fast paths. Without the last, Netty links the C library's
   * allocator when it starts, which doubles the time of the first call over TCP.
   */
  public static final List<String> FAST_PATH_FLAGS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "--add-modules=jdk.incubator.vector",
          "--sun-misc-unsafe-memory-access=allow");

  /** The line that those flags make a JVM print, and that no flag turns off. */
  public static final String INCUBATOR_WARNING =
      "WARNING: Using incubator modules: jdk.incubator.vector";

  /**
   * Time, level, logger and message. The JDK's own format takes two lines, which ranks would mix.
   */
  private static final String ONE_LINE_LOG =
      "-Djava.util.logging.SimpleFormatter.format=%1$tT.%1$tL %4$s %3$s: %5$s%6$s%n";

  /** The variables from which a JVM takes further options. */
  public static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private RankJvm() {}

  /** Returns the command up to the main class. The user's options come last, and so they win. */
  public static List<String> command(int localRanks, Invocation invocation, ClassPath classPath) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(FAST_PATH_FLAGS);
    String usersOptions = usersOptions(invocation);
    long heapBytes = HeapShare.bytes(localRanks);
    MpiApi api = MpiApi.of(invocation).orElse(MpiApi.OPEN_MPI);
    command.addAll(ClassArchive.options(ClassArchive.find(api), heapBytes, usersOptions));
    if (!usersOptions.contains("-XX:MaxRAMPercentage=")) {
      command.addAll(HeapShare.options(heapBytes));
    }
    if (!usersOptions.contains("-Djava.util.logging.")) {
      command.add(ONE_LINE_LOG);
    }

    command.addAll(invocation.jvmOptions());
    command.add("-cp");
    // The library is first, so that a rank speaks the launcher's protocol whatever its jars bundle.

    command.add(ClassPath.library(api).plus(ClassPath.toolsJar()).plus(classPath).toString());
    command.add(RankMain.class.getName());
    return command;
  }

  /**
   * Returns a {@link #command} for one rank, whose number replaces {@code %r} in the JVM's options.
   *
   * @param debugPort where on loopback it waits for a debugger, if it does
   */
  public static List<String> forRank(List<String> command, int rank, @Nullable String debugPort) {
    List<String> words = new ArrayList<>(command);
    for (int i = words.lastIndexOf("-cp") - 1; i > 0; i--) {
      words.set(i, words.get(i).replace("%r", Integer.toString(rank)));
    }
    words.add(1, "-Duccrun.rank=" + rank); // For jps -v.
    if (debugPort != null) {
      words.add(
          1,
          "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + debugPort);
    }
    return words;
  }

  private static String usersOptions(Invocation invocation) {
    StringBuilder options = new StringBuilder(String.join(" ", invocation.jvmOptions()));
    for (String variable : OPTION_VARIABLES) {
      options.append(' ').append(invocation.variable(variable).orElse(""));
    }
    return options.toString();
  }
}
