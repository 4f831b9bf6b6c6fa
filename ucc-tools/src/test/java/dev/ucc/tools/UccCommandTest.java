package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import dev.ucc.tools.launch.Job;
import dev.ucc.tools.program.ClassPath;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class UccCommandTest extends Sandbox {
  private Result ucc(String... arguments) throws Exception {
    return start(tool(UccCommand.class, arguments)).finish();
  }

  @Test
  void theClassPathAndFlagsRunAProgramWithoutTheLauncher() throws Exception {
    String classPath = ucc("classpath").cleanOut().strip();
    assertFalse(classPath.contains("picocli"), classPath);
    assertTrue(classPath.contains("tl-nccl") && classPath.contains("jcuda-natives"), classPath);
    assertTrue(classPath.contains("ucc-managed"), classPath);
    assertTrue(classPath.contains("ucc-mpi"), classPath);
    List<String> flags = List.of(ucc("jvm-flags").cleanOut().strip().split(" ", -1));
    write(
        "Main.java",
        """
        void main() {
          IO.println(dev.ucc.Buffer.class.getModule().isNativeAccessEnabled() + " "
              + ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent());
        }
        """);
    List<String> command = join(join(List.of(JAVA), flags), List.of("-cp", classPath, "Main.java"));
    assertEquals("true true\n", start(command).finish().out());
  }

  @Test
  void subcommandsAreListedAndSuggested() throws Exception {
    assertTrue(ucc("--help").cleanOut().contains("jvm-flags"));
    assertTrue(ucc("classpath", "--help").cleanOut().contains("Usage: ucc classpath"));
    ucc().assertFailed(2, "ucc --help");
    ucc("classpth").assertFailed(2, "Did you mean", "classpath");
  }

  @Test
  void aSubcommandCanMakeAJobOfTheToolsOwnClasses() {
    CommandSpec spec = CommandSpec.create();
    LaunchOptions options = new LaunchOptions(spec, 2);
    new CommandLine(spec).parseArgs("-cp", "plugin.jar");
    Job job = options.job(UccCommand.class, List.of("jvm-flags"));
    assertEquals(2, job.ranks());
    assertEquals(UccCommand.class.getName(), job.invocation().program());
    assertEquals(
        ClassPath.tools().plus(ClassPath.parse("plugin.jar")), job.invocation().classPath());
  }
}
