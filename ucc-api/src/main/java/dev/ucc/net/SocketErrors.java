package dev.ucc.net;

import java.net.NoRouteToHostException;

/** Puts socket errors in the same plain words, whether they come from Netty or the JDK. */
public final class SocketErrors {
  private SocketErrors() {}

  /** Returns words such as {@code connection refused}. */
  public static String describe(Throwable error) {
    if (error.getCause() != null) {
      return describe(error.getCause());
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
