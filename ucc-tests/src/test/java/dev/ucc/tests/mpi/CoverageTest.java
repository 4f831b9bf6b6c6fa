package dev.ucc.tests.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;

class CoverageTest {
  /** Names a member after the public class through which programs see it. */
  private static String name(JavaMember member) {
    JavaClass owner = member.getOwner();
    while (!owner.getModifiers().contains(JavaModifier.PUBLIC)) {
      owner = owner.getSubclasses().iterator().next();
    }
    return member.getFullName().replaceFirst("^mpi\\.[^.]+", "") + " of " + owner.getName();
  }

  @Test
  void theCasesCallEveryPublicMethod() {
    JavaClasses classes =
        new ClassFileImporter().importPackages("mpi", getClass().getPackageName());
    Set<String> called =
        classes.stream()
            .filter(type -> !type.getPackageName().equals("mpi"))
            .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
            .flatMap(access -> access.getTarget().resolveMember().stream())
            .filter(member -> member.getOwner().getPackageName().equals("mpi"))
            .map(CoverageTest::name)
            .collect(Collectors.toSet());
    List<String> offered =
        classes.stream()
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getAllMethods().stream())
            .filter(method -> method.getOwner().getPackageName().equals("mpi"))
            .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(method -> !method.getModifiers().contains(JavaModifier.SYNTHETIC))
            .filter(method -> !method.getName().equals("toString"))
            // The library calls these, and the cases override them.
            .filter(method -> !method.getOwner().isEquivalentTo(UserFunction.class))
            .map(CoverageTest::name)
            .toList();
    assertTrue(offered.contains(".barrier() of mpi.Comm"), offered::toString);
    assertEquals(
        List.of(),
        offered.stream().filter(name -> !called.contains(name)).distinct().sorted().toList());
  }
}
