package dev.ucc.tools.program;

/** The compiler has found errors in a source file. */
final class CompileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int errors;

  CompileException(String message, int errors) {
    super(message);
    this.errors = errors;
  }

  LaunchException report() {
    return new LaunchException(LaunchException.FAILURE, String.valueOf(getMessage()));
  }
}
