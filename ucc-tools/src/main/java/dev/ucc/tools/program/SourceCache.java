package dev.ucc.tools.program;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A user's compiled programs, one a file, since compiling takes longer than all the rest of a small
 * job. Many launchers may use it at once. It only saves time, so its failures are ignored.
 */
final class SourceCache {
  /** Part of every key. Change it with the layout of an entry. */
  private static final int FORMAT = 2;

  private static final Duration LIFETIME = Duration.ofDays(14);

  private final Path folder;

  private SourceCache(Path folder) {
    this.folder = folder;
  }

  static SourceCache forUser() {
    String caches = System.getenv("XDG_CACHE_HOME");
    if (caches == null || caches.isEmpty()) {
      caches = System.getenv().getOrDefault("HOME", System.getProperty("user.home")) + "/.cache";
    }
    return new SourceCache(Path.of(caches, "ucc", "programs"));
  }

  /** Returns the classes of this source, if nothing that went into them has changed. */
  Optional<CompiledSource> find(SourceFile source) {
    try (var in =
        new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(entry(source))))) {
      String mainClass = in.readUTF();
      Path root = Path.of(in.readUTF());
      boolean loadsByName = in.readBoolean();
      Map<Path, String> inputs = new HashMap<>();
      for (int count = in.readInt(); count > 0; count--) {
        Path input = Path.of(in.readUTF());
        String fingerprint = in.readUTF();
        if (!fingerprint.equals(Fingerprint.of(input))) {
          return Optional.empty();
        }
        inputs.put(input, fingerprint);
      }
      int jarBytes = in.readInt();
      byte[] jar = in.readAllBytes();
      return jar.length == jarBytes && jarBytes > 0
          ? Optional.of(new CompiledSource(mainClass, root, loadsByName, inputs, jar))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  void store(SourceFile source, CompiledSource compiled) {
    // The JDK gives "?" as the home of a user whom the system does not know.
    if (!folder.isAbsolute()) {
      return;
    }
    try {
      Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", "");
      try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
        out.writeUTF(compiled.mainClass());
        out.writeUTF(compiled.root().toString());
        out.writeBoolean(compiled.loadsByName());
        out.writeInt(compiled.inputs().size());
        for (Map.Entry<Path, String> input : compiled.inputs().entrySet()) {
          out.writeUTF(input.getKey().toString());
          out.writeUTF(input.getValue());
        }
        out.writeInt(compiled.jar().length);
        out.write(compiled.jar());
      }
      Files.move(draft, entry(source), StandardCopyOption.ATOMIC_MOVE);
      removeOldEntries();
    } catch (IOException _) {
      // The home may be read-only or full. The next job compiles again.
    }
  }

  private Path entry(SourceFile source) {
    return folder.resolve(
        Fingerprint.ofText(
            String.join(
                "\0",
                Integer.toString(FORMAT),
                Runtime.version().toString(),
                source.absolutePath().toString(),
                String.join("\0", source.options()),
                source.text())));
  }

  private void removeOldEntries() throws IOException {
    Instant oldest = Instant.now().minus(LIFETIME);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (Files.getLastModifiedTime(entry).toInstant().isBefore(oldest)) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }
}
