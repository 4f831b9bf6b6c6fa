package dev.ucc.tl.tcp;

import java.net.NoRouteToHostException;

/** Puts socket errors in the same plain words, whether they come from Netty or the JDK. */
final class Reasons {
  private Reasons() {}

  /** Returns words such as {@code connection refused}. */
  static String of(Throwable error) {
    if (error.getCause() != null) {
      return of(error.getCause());
    }
    String message = error.getMessage();
    if (message == null || message.isBlank()) {
      return error instanceof NoRouteToHostException
          ? "no route to host"
          : error.getClass().getSimpleName();
    }
    // Netty puts the call and the number first: "connect(..) failed with error(-111): ...".
    String words = message.replaceFirst("^\\w+\\(\\.*\\) failed[^:]*: *(?=\\S)", "");
    return Character.toLowerCase(words.charAt(0)) + words.substring(1);
  }
}
