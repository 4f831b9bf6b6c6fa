package dev.ucc.tools.program;

import dev.ucc.bootstrap.launcher.ExitOnFailure;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a main class as {@code java} would, but ends the JVM if its main method throws, also
 * before the program has touched the library.
 */
public final class RankMain {
  /**
   * The system property that names the folder of a source program's siblings, if it may need them.
   */
  public static final String SOURCES = "uccrun.sources";

  /**
   * The property with which {@code mpjrun.sh} asks for the three arguments that MPJ Express puts
   * first.
   */
  private static final String MPJ_ARGUMENTS = "uccrun.mpjArguments";

  private RankMain() {}

  /** Takes the name of the class, and then its arguments. */
  public static void main(String[] words) throws Throwable {
    ExitOnFailure.install();
    try {
      List<String> arguments = new ArrayList<>(Arrays.asList(words).subList(1, words.length));
      if (Boolean.getBoolean(MPJ_ARGUMENTS)) {
        arguments.addAll(
            0, List.of(System.getenv("UCC_RANK"), System.getenv("UCC_WORLD_SIZE"), "smpdev"));
      }
      run(words[0], arguments.toArray(new String[0]));
    } catch (InvocationTargetException e) {
      Throwable thrown = e.getCause() == null ? e : e.getCause();
      ExitOnFailure.install(); // The program may have set a handler of its own.
      dropOwnFrames(thrown);
      throw thrown;
    }
  }

  private static void run(String name, String[] arguments) throws ReflectiveOperationException {
    Class<?> type =
        Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
    String sources = System.getProperty(SOURCES);
    if (sources != null) {
      type = SourceLoader.reload(type, sources);
      Thread.currentThread().setContextClassLoader(type.getClassLoader());
    }
    Method main = find(type, String[].class);
    main = main != null ? main : find(type);
    if (main == null) {
      throw new NoSuchMethodException(name + " has no main method");
    }
    Class.forName(type.getName(), true, type.getClassLoader());
    Object instance = null;
    if (!Modifier.isStatic(main.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.trySetAccessible();
      instance = constructor.newInstance();
    }
    main.trySetAccessible();
    main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
  }

  /** Returns a declared or inherited main method that is not private. */
  private static @Nullable Method find(Class<?> type, Class<?>... parameters) {
    List<Method> candidates = new ArrayList<>();
    for (Class<?> each = type;
        each != null && !each.equals(Object.class);
        each = each.getSuperclass()) {
      candidates.addAll(Arrays.asList(each.getDeclaredMethods()));
    }
    candidates.addAll(Arrays.asList(type.getMethods())); // Adds the interfaces' default methods.
    for (Method method : candidates) {
      if (method.getName().equals("main")
          && Arrays.equals(method.getParameterTypes(), parameters)
          && method.getReturnType().equals(void.class)
          && !Modifier.isPrivate(method.getModifiers())) {
        return method;
      }
    }
    return null;
  }

  /** Leaves a trace that ends with the program's main method. */
  private static void dropOwnFrames(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    int end = frames.length;
    while (end > 0 && isOwn(frames[end - 1].getClassName())) {
      end--;
    }
    if (end < frames.length && end > 0) {
      thrown.setStackTrace(Arrays.copyOf(frames, end));
      if (thrown.getCause() != null) {
        dropOwnFrames(thrown.getCause());
      }
      for (Throwable suppressed : thrown.getSuppressed()) {
        dropOwnFrames(suppressed);
      }
    }
  }

  private static boolean isOwn(String className) {
    return className.equals(RankMain.class.getName())
        || className.startsWith("java.lang.reflect.")
        || className.startsWith("jdk.internal.reflect.");
  }
}
