package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.tngtech.archunit.core.domain.JavaMethod;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class NotInlinedTest {
  @Test
  void everyMarkedMethodIsLongerThanThisJvmInlines() throws IOException {
    int limit =
        Integer.parseInt(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("FreqInlineSize")
                .getValue());
    List<JavaMethod> marked =
        LayersTest.ALL.stream()
            .flatMap(type -> type.getMethods().stream())
            .filter(method -> method.isAnnotatedWith("dev.ucc.jit.NotInlined"))
            .toList();
    assertFalse(marked.isEmpty());
    for (JavaMethod method : marked) {
      assertTrue(codeBytes(method) > limit, method::getFullName);
    }
  }

  private static int codeBytes(JavaMethod method) throws IOException {
    String file = method.getOwner().getName().replace('.', '/') + ".class";
    try (InputStream in = ClassLoader.getSystemResourceAsStream(file)) {
      return ClassFile.of().parse(in.readAllBytes()).methods().stream()
          .filter(each -> each.methodName().equalsString(method.getName()))
          .filter(each -> each.methodType().equalsString(method.getDescriptor()))
          .findFirst()
          .flatMap(each -> each.findAttribute(Attributes.code()))
          .orElseThrow()
          .codeLength();
    }
  }
}
