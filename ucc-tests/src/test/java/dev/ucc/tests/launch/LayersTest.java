package dev.ucc.tests.launch;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Ucc;
import dev.ucc.reduce.Halves;
import dev.ucc.reduce.LocalReduction;
import org.junit.jupiter.api.Test;

/** A call travels one way: from the API through the core and the algorithms to the SPI. */
class LayersTest {
  static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("dev.ucc", "mpi");

  private static final DescribedPredicate<JavaClass> LIBRARY =
      resideInAPackage("dev.ucc..")
          .and(not(resideInAnyPackage("dev.ucc.tools..", "dev.ucc.tests..")));

  private static final DescribedPredicate<JavaClass> API =
      resideInAnyPackage("dev.ucc", "dev.ucc.digest", "dev.ucc.jit", "java..", "org.jspecify..");

  /** Packages in which classes may refer to each other in a ring, as an owner and its parts do. */
  private static final String[] WITH_MUTUAL_CLASSES = {
    "dev.ucc",
    "dev.ucc.spi",
    "dev.ucc.reduce",
    "dev.ucc.core.(collective|failure|message|progress|selection)",
    "dev.ucc.kit",
    "dev.ucc.managed",
    "dev.ucc.managed.(member|state)",
    "dev.ucc.mpi.core",
    "dev.ucc.tl..",
    "dev.ucc.tools",
    "dev.ucc.tools.(program|remote)",
    "mpi"
  };

  /** Where a failure has no caller left to throw to, and where MPI's rules end the job. */
  private static final DescribedPredicate<JavaClass> ENDINGS =
      nameMatching(
              "(.*\\.JobAbort|.*\\.ExitCheck|.*\\.ExitOnFailure|.*\\.ProcessEnd|.*\\.MemberLog)(\\$.*)?")
          .forSubtype();

  /**
   * Checks that a layer uses only itself, the API, java.*, the aids to the JIT and the given
   * packages.
   */
  private static void layer(String layer, String... mayUse) {
    classes()
        .that()
        .resideInAPackage(layer)
        .should()
        .onlyDependOnClassesThat(API.or(resideInAPackage(layer)).or(resideInAnyPackage(mayUse)))
        .check(ALL);
  }

  @Test
  void onlyTheEntryPointsReachFromTheApiIntoTheCore() {
    classes()
        .that(
            resideInAPackage("dev.ucc")
                .and(not(belongToAnyOf(Ucc.class, Buffer.class, Request.class))))
        .should()
        .onlyDependOnClassesThat(API)
        .check(ALL);
    classes()
        .that(belongToAnyOf(Request.class))
        .should()
        .onlyDependOnClassesThat(API.or(resideInAPackage("dev.ucc.core.progress")))
        .check(ALL);
    classes()
        .that(belongToAnyOf(Buffer.class))
        .should()
        .onlyDependOnClassesThat(API.or(belongToAnyOf(Halves.class, LocalReduction.class)))
        .check(ALL);
    classes()
        .that(belongToAnyOf(Ucc.class))
        .should()
        .onlyDependOnClassesThat(API.or(resideInAnyPackage("dev.ucc.core.context", "dev.ucc.spi")))
        .check(ALL);
  }

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    layer("dev.ucc.digest");
    layer("dev.ucc.jit");
    layer("dev.ucc.spi");
    layer("dev.ucc.algorithm..", "dev.ucc.spi");
    layer("dev.ucc.config..", "dev.ucc.spi");
    layer("dev.ucc.reduce..", "dev.ucc.spi", "jdk.incubator.vector");
    layer("dev.ucc.net", "dev.ucc.spi", "javax.(crypto|net|security)..", "jdk.net");
    layer("dev.ucc.monitor", "dev.ucc.(config|net)", "com.sun.management", "javax.management..");
    layer("dev.ucc.bootstrap", "dev.ucc.(config|monitor|net|spi)");
    layer("dev.ucc.bootstrap.launcher", "dev.ucc.(bootstrap|config|net|spi)");
    layer(
        "dev.ucc.core..",
        "dev.ucc.(algorithm|bootstrap|config|monitor|net|reduce|spi)..",
        "jdk.jfr");
  }

  @Test
  void aTransportKnowsTheSpiAndNoOtherTransport() {
    layer("dev.ucc.tl.shm..", "dev.ucc.spi");
    layer("dev.ucc.tl.tcp..", "dev.ucc.(net|spi)", "jdk.net");
    layer("dev.ucc.tl.ucx..", "dev.ucc.spi");
    layer("dev.ucc.tl.nccl..", "dev.ucc.spi", "dev.ucc.cuda", "jcuda..");
  }

  @Test
  void managedTrainingKnowsNeitherTransportsNorAlgorithms() {
    layer("dev.ucc.managed..", "dev.ucc.(bootstrap|config|core|monitor|net|spi)..");
  }

  @Test
  void dataParallelTrainingUsesThePublicApisOnly() {
    layer("dev.ucc.training", "dev.ucc.managed");
  }

  @Test
  void mpiUsesThePublicApiOnly() {
    layer("dev.ucc.mpi.core");
    layer("mpi", "dev.ucc.mpi.core");
  }

  @Test
  void theToolsKnowNoTransport() {
    noClasses()
        .that()
        .resideInAPackage("dev.ucc.tools..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.ucc.tl..")
        .check(ALL);
  }

  @Test
  void theImplementationsPackagesFormNoCycle() {
    slices()
        .matching("dev.ucc.(**)")
        .should()
        .beFreeOfCycles()
        .check(ALL.that(not(resideInAnyPackage("dev.ucc", "dev.ucc.spi", "dev.ucc.tests.."))));
  }

  @Test
  void classesFormNoCycle() {
    slices()
        .assignedFrom(new TopLevelClasses())
        .should()
        .beFreeOfCycles()
        .check(ALL.that(not(resideInAnyPackage(WITH_MUTUAL_CLASSES))));
  }

  /** Makes a slice of each class, with those nested in it. */
  private static final class TopLevelClasses implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      return SliceIdentifier.of(type.getName().replaceFirst("[$].*", ""));
    }

    @Override
    public String getDescription() {
      return "top-level classes";
    }
  }

  @Test
  void theLibraryHasNoStaticVariable() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat(
            LIBRARY.and(not(nameMatching(".*[.]MpiJob")))) // MPI.Init is static.
        .should()
        .beFinal()
        .check(ALL);
  }

  @Test
  void theLibraryNeitherExitsNorPrints() {
    noClasses()
        .that(LIBRARY.or(resideInAPackage("mpi")).and(not(ENDINGS)))
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .orShould()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(ALL);
  }
}
