package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.cuda.Cuda;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/**
 * Gives tests their GPUs. These are the {@link Doubles}, on which a misuse or a leak fails the
 * test, unless {@code -Dgpu=real} or {@code TEST_GPU=real} asks for the machine's own.
 */
final class Gpus implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
  private static final Namespace LIVE = Namespace.create(Gpus.class);

  static boolean areReal() {
    String choice = System.getProperty("gpu", System.getenv().getOrDefault("TEST_GPU", "doubles"));
    return switch (choice) {
      case "real" -> true;
      case "doubles" -> false;
      default -> throw new IllegalArgumentException("gpu is real or doubles, not " + choice);
    };
  }

  /** Returns what a child process needs to see the same kind of GPU. */
  static Map<String, String> environment() {
    if (areReal()) {
      String library = System.getenv("UCC_TL_NCCL_LIBRARY");
      return library == null ? Map.of() : Map.of("UCC_TL_NCCL_LIBRARY", library);
    }
    return Map.of(
        "LD_LIBRARY_PATH", DoublesBuild.folder().toString(),
        "UCC_TL_NCCL_LIBRARY", DoublesBuild.nccl().toString(),
        "DOUBLES_PRINT_MISUSES", "1");
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (!areReal()) {
      DoublesBuild.assumePossible();
      Doubles.reset();
    }
    Cuda.init();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (!areReal()) {
      context.getStore(LIVE).put(LIVE, Doubles.live());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (!areReal()) {
      Doubles.reset();
      assertEquals("", Doubles.takeMisuses(), "CUDA or NCCL was misused");
      assertEquals(context.getStore(LIVE).get(LIVE), Doubles.live(), "something has leaked");
    }
  }
}
