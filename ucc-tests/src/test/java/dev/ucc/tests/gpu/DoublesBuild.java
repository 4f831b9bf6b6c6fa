package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Compiles the doubles in src/test/c, once in each test run. */
final class DoublesBuild {
  private static final Path SOURCES = Path.of("src/test/c").toAbsolutePath();

  private static final class Built {
    static final Path FOLDER = build(Path.of("target/doubles").toAbsolutePath());
  }

  private DoublesBuild() {}

  /**
   * Stands aside on a machine that cannot run the doubles, unless that is not allowed, as in CI.
   */
  static void assumePossible() {
    Subprocess.require("gcc");
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64"),
        "JCuda's natives are for Linux on x86-64");
  }

  static Path folder() {
    return Built.FOLDER;
  }

  static Path cuda() {
    return folder().resolve("libcuda.so.1");
  }

  static Path nccl() {
    return folder().resolve("libnccl.so.2");
  }

  private static Path build(Path folder) {
    try {
      Path cuda = Files.createDirectories(folder).resolve("libcuda.so.1");
      compile("cuda", cuda, "-pthread", "-lm");
      compile("nccl", folder.resolve("libnccl.so.2"), cuda.toString(), "-lm", "-lrt");
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void compile(String part, Path library, String... libraries) throws IOException {
    List<String> command = new ArrayList<>(List.of("gcc", "-std=gnu11", "-O1", "-Wall"));
    command.addAll(List.of("-shared", "-fPIC", "-I" + SOURCES, "-o", library.toString()));
    command.add("-Wl,-Bsymbolic,-z,defs,-z,nodelete,-soname," + library.getFileName());
    try (Stream<Path> files = Files.list(SOURCES.resolve(part))) {
      files.map(Path::toString).filter(name -> name.endsWith(".c")).forEach(command::add);
    }
    command.addAll(List.of(libraries));
    if (System.getenv("TEST_REQUIRE_TOOLS") != null) {
      command.add("-Werror");
    }
    Subprocess.output(command);
  }
}
