package dev.ucc.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the check tells a break from an addition, on two versions of a public type A. */
class BreaksTest {
  @TempDir Path folder;

  private Listing list(String source) throws Exception {
    Path classes = Files.createTempDirectory(folder, "classes");
    Path file = Files.writeString(classes.resolve("A.java"), "public " + source);
    String[] arguments = {"-proc:none", "-cp", classes.toString(), file.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    Listing listing = new Listing();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
      Signatures.list(loader.loadClass("A"), listing);
    }
    return listing;
  }

  private List<String> breaks(String before, String after) throws Exception {
    return list(after).breaksSince(Listing.parse(list(before).lines()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A { public void f() {} } | class A {} | removed or changed: A: void f()
          class A { public void f(int i) {} } | class A { public void f(long i) {} } | f(int)
          class A { public void f() {} } | class A { public static void f() {} } | void f()
          class A { public void f() {} } | class A { public final void f() {} } | {final}
          class A { public void f() {} } | class A { protected void f() {} } | {protected}
          class A {} | final class A {} | {closed}
          class A {} | abstract class A {} | {abstract}
          class A {} | class A { public A(int i) {} } | new()
          class A extends B {} class B { public void f() {} } | class A {} | void f()
          class A implements Cloneable {} | class A {} | is Cloneable
          abstract class A {} | abstract class A { abstract void f(); } | needs a default
          interface A {} | interface A { void f(); } | new, and needs a default: A: void f()
          interface A {} | interface A extends Runnable {} | needs a default: A: void run()
          interface A { default void f() {} } | interface A { void f(); } | {abstract}
          interface A { void f(); } | interface A { void f() throws Exception; } | void f()
          interface A { void f(int... i); } | interface A { void f(int[] i); } | f(int...)
          interface A { Class<Long> f(); } | interface A { Class<Byte> f(); } | Class<Long> f()
          interface A<T> {} | interface A<T extends Number> {} | interface <T>
          interface A { int N = 1; } | interface A { int N = 2; } | int N = 1
          enum A { X } | enum A { X, Y } | enum [X]
          record A() {} | record A(int i) { public A() { this(0); } } | record ()
          """)
  void aBreakIsNamed(String before, String after, String words) throws Exception {
    List<String> breaks = breaks(before, after);
    assertTrue(breaks.stream().anyMatch(each -> each.contains(words)), breaks.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A {} | class A { public int n; public void f() {} }
          class A { void f() {} public String toString() { return null; } } | class A {}
          final class A { protected void f() {} } | class A { public void f() {} }
          class A { public void f() {} } | class A extends B {} class B { public void f() {} }
          interface A {} | interface A { default void f() {} static void g() {} }
          interface A { void f(); } | interface A { default void f() throws ArithmeticException {} }
          """)
  void anAdditionPasses(String before, String after) throws Exception {
    assertEquals(List.of(), breaks(before, after));
  }
}
