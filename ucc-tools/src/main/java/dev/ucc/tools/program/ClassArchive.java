package dev.ucc.tools.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The class-data archive that the scripts build for ranks. A JVM that cannot use the archive that
 * it is given does without the JDK's own too, and some flags refuse to start beside one. So a rank
 * gets it only with options that are known to suit it.
 */
final class ClassArchive {
  /** The system property in which the scripts name the archive. */
  static final String PROPERTY = "uccrun.archive";

  /** The archive holds compressed references, which a heap of about 32 GiB turns off. */
  private static final long HEAP_LIMIT_BYTES = 30L << 30;

  private static final Pattern SUITABLE =
      Pattern.compile("|-D.*|-[ed]a.*|-Xss.*|-Xm[sx]([0-9]{1,4}[mM]|[12]?[0-9][gG])");

  private ClassArchive() {}

  /** Returns the archive for the class path with that API, if the scripts have built one. */
  static @Nullable String find(MpiApi api) {
    String usual = System.getProperty(PROPERTY);
    if (usual == null || api != MpiApi.MPJ) {
      return usual;
    }
    return Files.exists(Path.of(usual + ".mpj")) ? usual + ".mpj" : null;
  }

  /**
   * Returns the options that make a rank use the archive, or none.
   *
   * @param heapBytes the limit on the heap, unless the user's options set one
   */
  static List<String> options(@Nullable String archive, long heapBytes, String usersOptions) {
    if (archive == null || (heapBytes > HEAP_LIMIT_BYTES && !usersOptions.contains("-Xmx"))) {
      return List.of();
    }
    for (String option : usersOptions.split(" ", -1)) {
      if (!SUITABLE.matcher(option).matches()) {
        return List.of();
      }
    }
    // A JVM would complain on standard output if the jars had been moved or touched.
    return List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off,aot*=off");
  }
}
