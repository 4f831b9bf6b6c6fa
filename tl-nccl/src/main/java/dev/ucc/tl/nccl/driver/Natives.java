package dev.ucc.tl.nccl.driver;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.driver.JCudaDriver;

/**
 * Loads JCuda's native library safely.
 *
 * <p>JCuda unpacks it to a fixed name in the temporary folder unless that file exists, so a JVM can
 * map the half that another has written. Here the whole file appears first, by an atomic rename.
 * That also serves the module path, where JCuda cannot see the jar that holds the library.
 */
final class Natives {
  private Natives() {}

  /** Initialises JCuda's class. A failure there is for good, so what can fail is tried before. */
  static void load() throws IOException {
    Libraries.open("libcuda.so.1", "it comes with NVIDIA's driver");
    String file =
        LibUtils.createLibraryFileName(
            LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
    if (!isOnLibraryPath(file)) {
      unpack(file);
    }
    try {
      MethodHandles.lookup().ensureInitialized(JCudaDriver.class);
    } catch (IllegalAccessException | LinkageError e) {
      throw new IOException("JCuda cannot load " + file + ": " + lastReason(e), e);
    }
  }

  /** JCuda's message is two stack traces, of which the last has the reason in its first line. */
  private static String lastReason(Throwable e) {
    return e.toString()
        .lines()
        .filter(line -> line.startsWith("java."))
        .reduce((_, last) -> last)
        .orElse(e.toString());
  }

  private static boolean isOnLibraryPath(String file) {
    for (String folder :
        System.getProperty("java.library.path", "").split(File.pathSeparator, -1)) {
      if (Files.isRegularFile(Path.of(folder, file))) {
        return true;
      }
    }
    return false;
  }

  private static void unpack(String file) throws IOException {
    byte[] library;
    try (InputStream in = LibUtils.class.getClassLoader().getResourceAsStream("lib/" + file)) {
      if (in == null) {
        throw new IOException(
            "JCuda's " + file + " is neither in a jcuda-natives jar nor on java.library.path");
      }
      library = in.readAllBytes();
    }
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      place(library, folder, file);
    } catch (IOException e) {
      throw new IOException(
          "cannot unpack %s into %s (%s); set java.io.tmpdir to a folder of your own"
              .formatted(file, folder, e),
          e);
    }
  }

  /** Makes the file whole, also if a JVM that was killed has left a part of it. */
  static void place(byte[] library, Path folder, String file) throws IOException {
    Path target = folder.resolve(file);
    if (holds(target, library)) {
      return;
    }
    Path part = Files.createTempFile(Files.createDirectories(folder), file, ".part");
    try {
      Files.write(part, library);
      Files.setPosixFilePermissions(part, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // In a sticky folder, another user's JVM may have been first.
      if (!holds(target, library)) {
        throw e;
      }
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private static boolean holds(Path file, byte[] library) throws IOException {
    return Files.isRegularFile(file)
        && Files.size(file) == library.length
        && Arrays.equals(Files.readAllBytes(file), library);
  }
}
