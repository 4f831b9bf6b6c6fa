package dev.ucc.tools.program;

import static dev.ucc.tools.program.LaunchException.MISUSE;
import static dev.ucc.tools.program.LaunchException.NOT_RUNNABLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a source file by the rules of {@code java X.java}, in memory and in this JVM. */
public final class SourceCompiler {
  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final SourceFile source;

  private SourceCompiler(SourceFile source) {
    this.source = source;
  }

  /** Returns the classes, or throws a {@link CompileException} that holds the compiler's errors. */
  static CompiledSource compile(SourceFile source) throws IOException {
    return new SourceCompiler(source).compile();
  }

  /**
   * Compiles a file against this JVM's class path, and returns the classes by name.
   *
   * @param root the folder in which the package tree of the sources starts
   */
  public static Map<String, byte[]> compileSibling(Path file, Path root, List<String> jvmOptions)
      throws IOException {
    ClassPath classPath = ClassPath.parse(System.getProperty("java.class.path"));
    return new SourceCompiler(SourceFile.read(file, classPath, jvmOptions)).compileIn(root);
  }

  private Map<String, byte[]> compileIn(Path root) throws IOException {
    try (StandardJavaFileManager standard = javac.getStandardFileManager(null, null, UTF_8)) {
      standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
      RecordingFileManager files = new RecordingFileManager(standard);
      DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
      task(files, diagnostics, source.options()).generate();
      throwErrors(diagnostics);
      return files.classes();
    }
  }

  /** Returns whether a class names a method that loads others by name. */
  private static boolean loadsByName(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    return text.contains("forName")
        || text.contains("loadClass")
        || text.contains("java/util/ServiceLoader");
  }

  private CompiledSource compile() throws IOException {
    try (StandardJavaFileManager standard = javac.getStandardFileManager(null, null, UTF_8)) {
      Path root = root(standard);
      standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
      RecordingFileManager files = new RecordingFileManager(standard);
      DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
      JavacTask task = task(files, diagnostics, source.options());
      CompilationUnitTree unit = task.parse().iterator().next();
      throwErrors(diagnostics);
      task.analyze();
      throwErrors(diagnostics);
      String mainClass = mainClass(task, unit);
      task.generate();
      throwErrors(diagnostics);
      boolean byName = files.classes().values().stream().anyMatch(SourceCompiler::loadsByName);
      return new CompiledSource(mainClass, root, byName, files.inputs(), files.jar());
    }
  }

  /** Returns the folder in which the file's package tree starts, or else the file's own folder. */
  private Path root(JavaFileManager files) throws IOException {
    CompilationUnitTree unit =
        task(files, new DiagnosticCollector<>(), List.of("-proc:none")).parse().iterator().next();
    Path folder = source.absolutePath().resolveSibling("").toRealPath();
    if (unit.getPackageName() == null) {
      return folder;
    }
    Path packagePath = Path.of(unit.getPackageName().toString().replace('.', '/'));
    return folder.endsWith(packagePath)
        ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
        : folder;
  }

  private JavacTask task(
      JavaFileManager files,
      DiagnosticCollector<JavaFileObject> diagnostics,
      List<String> options) {
    try {
      return (JavacTask)
          javac.getTask(
              Writer.nullWriter(), files, diagnostics, options, null, List.of(new Text(source)));
    } catch (IllegalArgumentException e) {
      throw new LaunchException(MISUSE, "the compiler refuses a -J option: " + e.getMessage());
    }
  }

  /** Returns the first class if it has a main method, and otherwise the one named as the file. */
  private String mainClass(JavacTask task, CompilationUnitTree unit) {
    boolean first = true;
    for (Tree declaration : unit.getTypeDecls()) {
      if (declaration instanceof ClassTree
          && Trees.instance(task).getElement(TreePath.getPath(unit, declaration))
              instanceof TypeElement type) {
        if ((first || source.path().endsWith(type.getSimpleName() + ".java"))
            && ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                .anyMatch(SourceCompiler::isMain)) {
          return task.getElements().getBinaryName(type).toString();
        }
        first = false;
      }
    }
    throw new LaunchException(
        NOT_RUNNABLE,
        source.path() + " has no main method in its first class, nor in one named as the file");
  }

  private static boolean isMain(ExecutableElement method) {
    return method.getSimpleName().contentEquals("main")
        && !method.getModifiers().contains(Modifier.PRIVATE)
        && method.getReturnType().getKind() == TypeKind.VOID
        && (method.getParameters().isEmpty() || takesStringArray(method));
  }

  private static boolean takesStringArray(ExecutableElement method) {
    return method.getParameters().size() == 1
        && method.getParameters().getFirst().asType() instanceof ArrayType array
        && array.getComponentType() instanceof DeclaredType component
        && ((TypeElement) component.asElement())
            .getQualifiedName()
            .contentEquals("java.lang.String");
  }

  /** Warnings are dropped, as they would come and go with the state of the cache. */
  private void throwErrors(DiagnosticCollector<JavaFileObject> diagnostics) {
    List<String> errors =
        diagnostics.getDiagnostics().stream()
            .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
            .map(Object::toString)
            .toList();
    if (!errors.isEmpty()) {
      throw new CompileException(
          source.path() + " does not compile\n" + String.join("\n", errors), errors.size());
    }
  }

  /** The file's text, in which a public class may have any name. */
  private static final class Text extends SimpleJavaFileObject {
    private final SourceFile source;

    Text(SourceFile source) {
      super(source.path().toUri(), Kind.SOURCE);
      this.source = source;
    }

    @Override
    public String getName() {
      return source.path().toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return source.text();
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && SourceVersion.isIdentifier(simpleName);
    }
  }
}
