package dev.ucc.tools.program;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import javax.lang.model.SourceVersion;

/**
 * Defines a source program's classes, and compiles a sibling of it when that is first asked for by
 * name, as {@code java Main.java} does. All come from this one loader, so that they share packages.
 */
final class SourceLoader extends URLClassLoader {
  private final Path root;
  private final Map<String, byte[]> compiled = new HashMap<>();

  private SourceLoader(URL programJar, Path root) {
    super(new URL[] {programJar}, ClassLoader.getSystemClassLoader());
    this.root = root;
  }

  /** Loads a main class anew, with the others of its jar. */
  static Class<?> reload(Class<?> main, String root) throws ClassNotFoundException {
    URL jar = main.getProtectionDomain().getCodeSource().getLocation();
    return new SourceLoader(jar, Path.of(root)).loadClass(main.getName());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> known = findLoadedClass(name);
    if (known != null) {
      return known;
    } else if (findResource(name.replace('.', '/') + ".class") != null) {
      return findClass(name);
    }
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException absent) {
      if (!compiled.containsKey(name)) {
        compile(name);
      }
      byte[] bytes = compiled.get(name);
      if (bytes == null) {
        throw absent;
      }
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private void compile(String name) throws ClassNotFoundException {
    if (!SourceVersion.isName(name)) {
      return;
    }
    Path file = root.resolve(name.split("\\$", -1)[0].replace('.', '/') + ".java");
    try {
      if (Files.isRegularFile(file)) {
        SourceCompiler.compileSibling(
                file, root, ManagementFactory.getRuntimeMXBean().getInputArguments())
            .forEach(compiled::putIfAbsent);
      }
    } catch (IOException | LaunchException | CompileException e) {
      throw new ClassNotFoundException(name + ": " + e.getMessage(), e);
    }
  }
}
