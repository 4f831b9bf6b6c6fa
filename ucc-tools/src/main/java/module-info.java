import org.jspecify.annotations.NullMarked;

/** The {@code ucc} command and the {@code uccrun} launcher. They are programs, and have no API. */
@NullMarked
module dev.ucc.tools {
  requires static org.jspecify;
  requires com.google.gson;
  requires dev.ucc;
  requires jdk.httpserver;
  requires dev.ucc.managed;
  requires info.picocli;
  requires jdk.compiler;
  requires jdk.management;
  requires jdk.unsupported;

  opens dev.ucc.tools to
      info.picocli;
}
