package dev.ucc.tools.program;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Notes where one run of the compiler looks, and keeps what it writes. Not thread-safe. */
final class RecordingFileManager extends ForwardingJavaFileManager<StandardJavaFileManager> {
  private final Map<Path, String> inputs = new HashMap<>();
  private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

  RecordingFileManager(StandardJavaFileManager files) {
    super(files);
  }

  /** Returns the fingerprints of the inputs, each taken before the compiler read it. */
  Map<Path, String> inputs() {
    return Map.copyOf(inputs);
  }

  /** Returns the classes by name. */
  Map<String, byte[]> classes() {
    Map<String, byte[]> all = new HashMap<>();
    classes.forEach((name, bytes) -> all.put(name, bytes.toByteArray()));
    return all;
  }

  /** Returns the classes as a jar. */
  byte[] jar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, ByteArrayOutputStream> file : classes.entrySet()) {
        jar.putNextEntry(new ZipEntry(file.getKey().replace('.', '/') + Kind.CLASS.extension));
        file.getValue().writeTo(jar);
      }
    }
    return bytes.toByteArray();
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<Kind> kinds, boolean recurse) throws IOException {
    // The JDK's own modules are covered by its version.
    if (!location.getName().startsWith(StandardLocation.SYSTEM_MODULES.getName())) {
      for (Path root : fileManager.getLocationAsPaths(location)) {
        Path input = Files.isDirectory(root) ? root.resolve(packageName.replace('.', '/')) : root;
        inputs.computeIfAbsent(input.toAbsolutePath(), Fingerprint::of);
      }
    }
    List<JavaFileObject> files = new ArrayList<>();
    for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
      if (!file.isNameCompatible("module-info", Kind.SOURCE)) {
        files.add(file);
      }
    }
    return files;
  }

  /** Hides a {@code module-info.java} among the sources, since ranks run on the class path. */
  @Override
  public @Nullable JavaFileObject getJavaFileForInput(Location location, String name, Kind kind)
      throws IOException {
    return location == StandardLocation.SOURCE_PATH && name.equals("module-info")
        ? null
        : super.getJavaFileForInput(location, name, kind);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, Kind kind, @Nullable FileObject sibling) {

    return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
      @Override
      public OutputStream openOutputStream() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        classes.put(className, bytes);
        return bytes;
      }
    };
  }
}
