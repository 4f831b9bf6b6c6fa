package dev.ucc.monitor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where one of a program's threads is.
 *
 * @param inCall whether it is inside the library
 * @param frames innermost first: the one that the program has called, and then the program's own
 */
public record ThreadStack(String name, boolean inCall, List<String> frames) {
  private static final int MAX_THREADS = 16;
  private static final int MAX_FRAMES = 48;
  private static final int MAX_NAME_CHARS = 100;

  private static final Pattern LIBRARY =
      Pattern.compile(
          "(dev\\.ucc\\.([A-Z]|(algorithm|bootstrap|config|core|cuda|digest|jit|managed|monitor|net|reduce|spark|spi|tl|tools)\\.)|mpi\\.[A-Z]).*");
  private static final Pattern JDK = Pattern.compile("(java|javax|jdk|sun|com\\.sun)\\..*");

  /**
   * Returns the stacks of a rank's threads that run the program's code.
   *
   * @param owner the thread that has joined the job
   * @param wholeProcess whether the JVM's other platform threads are this rank's too
   */
  public static List<ThreadStack> capture(Thread owner, boolean wholeProcess) {
    List<ThreadStack> stacks = new ArrayList<>();
    of(owner, owner.getStackTrace()).ifPresent(stacks::add);
    if (wholeProcess || !owner.isAlive()) {
      List<ThreadStack> others = new ArrayList<>();
      Thread.getAllStackTraces()
          .forEach(
              (thread, frames) -> {
                if (!thread.equals(owner)) {
                  of(thread, frames).ifPresent(others::add);
                }
              });
      others.sort(
          Comparator.comparing((ThreadStack stack) -> !stack.inCall())
              .thenComparing(ThreadStack::name));
      others.stream().limit(MAX_THREADS - stacks.size()).forEach(stacks::add);
    }
    return stacks;
  }

  private static Optional<ThreadStack> of(Thread thread, StackTraceElement[] frames) {
    int first = 0;
    boolean inCall = false;
    for (; first < frames.length && !isProgram(frames[first]); first++) {
      inCall |= LIBRARY.matcher(frames[first].getClassName()).matches();
    }
    if (first == frames.length) {
      return Optional.empty();
    }
    int end = frames.length;
    while (!isProgram(frames[end - 1])) {
      end--;
    }
    String name = thread.getName();
    return Optional.of(
        new ThreadStack(
            name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)),
            inCall,
            Arrays.stream(frames, Math.max(0, first - 1), end)
                .limit(MAX_FRAMES)
                .map(ThreadStack::format)
                .toList()));
  }

  private static boolean isProgram(StackTraceElement frame) {
    return !LIBRARY.matcher(frame.getClassName()).matches()
        && !JDK.matcher(frame.getClassName()).matches();
  }

  private static String format(StackTraceElement frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }
}
