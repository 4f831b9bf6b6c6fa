package dev.ucc.tests.mpi;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

class CoverageTest {
  @Test
  void theCasesCallEveryPublicMethod() {
    JavaClasses classes = new ClassFileImporter().importPackages("mpi", getClass().getPackageName());
    Set<String> called =
        classes.stream()
            .filter(type -> !type.getPackageName().equals("mpi"))
            .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
            .flatMap(access -> access.getTarget().resolveMember().stream())
            .map(JavaMember::getFullName)
            .collect(Collectors.toSet());
    List<String> offered =
        classes.stream()
            .filter(type -> type.getPackageName().equals("mpi") && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMethods().stream())
            .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(method -> !method.getModifiers().contains(JavaModifier.SYNTHETIC))
            .map(JavaMember::getFullName)
            .toList();
    assertTrue(offered.contains("mpi.Comm.barrier()"), offered::toString);
    assertEquals(List.of(), offered.stream().filter(name -> !called.contains(name)).sorted().toList());
  }
}
