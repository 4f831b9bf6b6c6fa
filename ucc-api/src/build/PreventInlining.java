import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Lengthens each method that is marked {@code dev.ucc.jit.NotInlined}, which says why. It takes a
 * folder of classes, and needs those and their dependencies on its class path.
 */
public final class PreventInlining {
  private static final String MARK = "Ldev/ucc/jit/NotInlined;";

  /** HotSpot's {@code FreqInlineSize}: the most bytes of code that it inlines, on any processor. */
  private static final int LONGEST_INLINED = 325;

  private PreventInlining() {}

  public static void main(String[] args) throws IOException {
    ClassFile format =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
    ClassTransform lengthen =
        ClassTransform.transformingMethodBodies(
            PreventInlining::isMarkedAndShort,
            CodeTransform.endHandler(
                code -> {
                  for (int i = 0; i < LONGEST_INLINED; i++) {
                    code.nop();
                  }
                  code.athrow();
                }));
    try (Stream<Path> files = Files.walk(Path.of(args[0]))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassModel model = format.parse(file);
        if (model.methods().stream().anyMatch(PreventInlining::isMarkedAndShort)) {
          Files.write(file, format.transformClass(model, lengthen));
        }
      }
    }
  }

  private static boolean isMarkedAndShort(MethodModel method) {
    return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
            .flatMap(attribute -> attribute.annotations().stream())
            .anyMatch(annotation -> annotation.className().equalsString(MARK))
        && method.findAttribute(Attributes.code()).orElseThrow().codeLength() <= LONGEST_INLINED;
  }
}
