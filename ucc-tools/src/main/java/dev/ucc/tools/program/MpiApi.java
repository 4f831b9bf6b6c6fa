package dev.ucc.tools.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipInputStream;

/**
 * Which of the two packages named {@code mpi} a program gets. The choice travels as a system
 * property among the ranks' JVM options, so other hosts learn of it, and {@code --mpi} can set it.
 */
public enum MpiApi {
  OPEN_MPI("open-mpi"),
  MPJ("mpj");

  private static final String PROPERTY = "uccrun.mpi";

  /** Bounds the search through a program that does not use MPI at all. */
  private static final int MAX_CLASSES = 300;

  private static final Pattern MPJ_CALL = Pattern.compile("\\.\\s*(Rank|Size)\\s*\\(");
  private static final Pattern OWN_CLASS =
      Pattern.compile(
          "mpi/(MPI|Comm|Intracomm|Cart[Cc]omm|Graph[Cc]omm|Datatype|Group|Op|Request|Prequest|Status)");
  private static final Set<String> IN_BOTH =
      Set.of("Init", "Finalize", "<init>", "clone", "free", "getType", "queryThread");

  private final String word;

  MpiApi(String word) {
    this.word = word;
  }

  /** Returns the API of that name. */
  public static MpiApi named(String word) {
    for (MpiApi api : values()) {
      if (api.word.equals(word)) {
        return api;
      }
    }
    throw new LaunchException(
        LaunchException.MISUSE, "the MPI API is open-mpi or mpj, not '" + word + "'");
  }

  /** Returns the API that a program is known to use, if any. */
  public static Optional<MpiApi> of(Invocation invocation) {
    return invocation.property(PROPERTY).map(MpiApi::named);
  }

  /** Returns the JVM option that names it. */
  public String option() {
    return "-D" + PROPERTY + "=" + word;
  }

  MpiApi other() {
    return this == MPJ ? OPEN_MPI : MPJ;
  }

  /** Returns the API to try first for a source file. */
  static MpiApi likelyFor(String source) {
    return (source.contains("mpi.") && MPJ_CALL.matcher(source).find()) ? MPJ : OPEN_MPI;
  }

  /** Returns whether any class in a jar names the package. */
  static boolean isUsedIn(byte[] jar) throws IOException {
    try (ZipInputStream entries = new ZipInputStream(new ByteArrayInputStream(jar))) {
      while (entries.getNextEntry() != null) {
        if (new String(entries.readAllBytes(), ISO_8859_1).contains("mpi/MPI")) {
          return true;
        }
      }
    }
    return false;
  }

  /** Reads the calls in a main class and in those that it names, the nearest first. */
  static Optional<MpiApi> usedBy(String mainClass, ClassPath classPath) throws IOException {
    Deque<String> unread = new ArrayDeque<>(List.of(mainClass.replace('.', '/')));
    Set<String> seen = new HashSet<>(unread);
    boolean usesMpi = false;
    try (URLClassLoader loader = classPath.loader()) {
      for (int read = 0; read < MAX_CLASSES && !unread.isEmpty(); read++) {
        for (PoolEntry entry : constants(loader, unread.remove())) {
          if (entry instanceof MemberRefEntry member
              && member.owner().asInternalName().startsWith("mpi/")) {
            usesMpi = true;
            String name = member.name().stringValue();
            if (member.tag() != PoolEntry.TAG_FIELDREF
                && !IN_BOTH.contains(name)
                && isOwn(member.owner().asInternalName())) {
              boolean capital = Character.isUpperCase(name.charAt(0)) && !name.equals("InitThread");
              return Optional.of(
                  (capital || name.equals("initThread") || name.equals("isMainThread"))
                      ? MPJ
                      : OPEN_MPI);
            }
          } else if (entry instanceof ClassEntry type) {
            String name = type.asInternalName();
            if (name.equals("dev/ucc/Ucc") && !usesMpi) {
              return Optional.empty();
            } else if (!name.startsWith("java/")
                && !name.startsWith("[")
                && !isOwn(name)
                && seen.add(name)) {
              unread.add(name);
            }
          }
        }
      }
      if (loader.findResource("mpi/Cartcomm.class") != null) {
        return Optional.of(MPJ); // The program brings MPJ Express's own jar.
      }
    }
    return usesMpi ? Optional.of(OPEN_MPI) : Optional.empty();
  }

  /** Returns whether a class is the library's, where a program may have others in that package. */
  private static boolean isOwn(String name) {
    return OWN_CLASS.matcher(name).matches();
  }

  private static Iterable<PoolEntry> constants(URLClassLoader loader, String name)
      throws IOException {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      return in == null ? List.of() : ClassFile.of().parse(in.readAllBytes()).constantPool();
    } catch (IllegalArgumentException _) {
      return List.of(); // The JVM will say what is wrong with it.
    }
  }
}
