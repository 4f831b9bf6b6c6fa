package dev.ucc.tools;

import dev.ucc.ConfigException;
import dev.ucc.config.CoreSettings;
import dev.ucc.tools.launch.Job;
import dev.ucc.tools.launch.Launcher;
import dev.ucc.tools.perf.SectionCatcher;
import dev.ucc.tools.perf.TunedFile;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The launcher's side of {@code ucc perf --tune}: it runs the ranks, and writes the file here. */
final class Tuning {
  private static final String CONFIG_FILE = "UCC_CONFIG_FILE";

  private Tuning() {}

  /** Returns the status to exit with. */
  static int run(Job given, Path output) throws InterruptedException {
    try {
      // A file that is there is what gets tuned, so it is what the ranks must start from.
      Job job =
          Files.isRegularFile(output) && Files.size(output) > 0 ? reading(output, given) : given;
      TunedFile file = new TunedFile(output, Launcher.configFile(job.invocation()));
      SectionCatcher catcher = new SectionCatcher(new FileOutputStream(FileDescriptor.out));
      int status = Launcher.run(job, catcher);
      List<String> section = catcher.section();
      if (status != 0 || section.isEmpty()) {
        System.err.println("ucc perf: tuning did not finish, so " + output + " was not written");
        return status == 0 ? LaunchException.FAILURE : status;
      }
      // This comes first, so that a failure to write loses nothing.
      if (section.size() > 1) {
        section.stream().filter(line -> !line.startsWith("#")).forEach(System.out::println);
      }
      file.write(section).forEach(System.out::println);
      Optional<Path> inForce = Launcher.configFile(given.invocation());
      if (inForce.isEmpty() || !Files.isSameFile(inForce.get(), output)) {
        System.out.println("to use it, set " + CONFIG_FILE + "=" + output);
      }
      return 0;
    } catch (IOException | ConfigException e) {
      throw new LaunchException(
          LaunchException.FAILURE, "cannot write " + output + ": " + e.getMessage());
    }
  }

  private static Job reading(Path file, Job job) throws IOException {
    Invocation old = job.invocation();
    String named =
        old.property("ucc.config.file").or(() -> old.variable(CONFIG_FILE)).orElse("").strip();
    if (!named.isEmpty() && !named.equalsIgnoreCase(CoreSettings.HOME_FILE)) {
      Optional<Path> found = Launcher.configFile(old);
      if (found.isPresent() && Files.isSameFile(found.get(), file)) {
        return job;
      }
      throw new LaunchException(
          LaunchException.MISUSE,
          "%s names %s, but %s has settings of its own; give --output the first, or a new file"
              .formatted(CONFIG_FILE, named, file));
    }
    Map<String, Optional<String>> changes = new HashMap<>(old.environmentChanges());
    changes.put(CONFIG_FILE, Optional.of(file.toString()));
    System.out.println("# starting from the settings in " + file);
    return new Job(
        job.placement(),
        new Invocation(
            old.program(),
            old.arguments(),
            old.classPath(),
            old.jvmOptions(),
            changes,
            old.folder()),
        job.remoting(),
        job.tagOutput(),
        job.timeout(),
        job.grace(),
        job.binding(),
        job.recovery(),
        job.observation());
  }
}
