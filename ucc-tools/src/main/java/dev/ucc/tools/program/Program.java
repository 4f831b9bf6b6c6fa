package dev.ucc.tools.program;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A program that was found and, if need be, compiled. Until it is started it owns no file. */
public sealed interface Program {
  /**
   * Works out what kind of program the user named, and makes it ready.
   *
   * @throws LaunchException if it does not exist, cannot be run or does not compile
   */
  static Program of(Invocation invocation) {
    try {
      return new ProgramFinder(invocation).find();
    } catch (IOException e) {
      throw new LaunchException("cannot read " + invocation.program(), e);
    }
  }

  /**
   * As {@link #of}, for a job that runs on other hosts alone. It returns nothing for what can only
   * be a command, which need not exist here.
   */
  static Optional<Program> forOtherHosts(Invocation invocation) {
    try {
      return Optional.of(of(invocation));
    } catch (LaunchException e) {
      if (e.status() == LaunchException.NOT_FOUND && new ProgramFinder(invocation).mayBeCommand()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** As {@link #of}, for what is known to be a command. */
  static Program command(Invocation invocation) {
    return new ProgramFinder(invocation).command("is not a command on the PATH");
  }

  /**
   * Returns the command that starts a rank on this host, less the program's arguments.
   *
   * @param localRanks how many ranks share this host
   * @param scratch a path at which to make a file, if one is needed; the caller removes it
   */
  List<String> command(int localRanks, Path scratch) throws IOException;

  /** Any executable file. */
  record Command(Path file) implements Program {
    @Override
    public List<String> command(int localRanks, Path scratch) {
      return List.of(file.toString());
    }
  }

  /** A class with a main method. */
  record MainClass(String name, ClassPath classPath, Invocation invocation) implements Program {
    @Override
    public List<String> command(int localRanks, Path scratch) {
      List<String> command = new ArrayList<>(RankJvm.command(localRanks, invocation, classPath));
      command.add(name);
      return command;
    }
  }

  /** A source file. Each job has its own copy of the classes, so the cache may change meanwhile. */
  record Source(CompiledSource compiled, ClassPath classPath, Invocation invocation)
      implements Program {
    /** Returns the name of the class to run. */
    public String mainClass() {
      return compiled.mainClass();
    }

    /** Returns the classes. */
    public byte[] jar() {
      return compiled.jar();
    }

    /** Returns the folder in which the package tree of the sources starts. */
    public Path root() {
      return compiled.root();
    }

    @Override
    public List<String> command(int localRanks, Path scratch) throws IOException {
      var ownerOnly =
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      try (OutputStream jar =
          Channels.newOutputStream(
              Files.newByteChannel(scratch, Set.of(CREATE_NEW, WRITE), ownerOnly))) {
        jar.write(compiled.jar());
      } catch (IOException e) {
        throw new LaunchException(
            "cannot write the compiled program to " + scratch + ", in TMPDIR", e);
      }
      // As under `java X.java`, the files beside the source are the program's resources.
      ClassPath all = ClassPath.of(scratch).plus(classPath).plus(ClassPath.of(compiled.root()));
      return new MainClass(compiled.mainClass(), all, invocation).command(localRanks, scratch);
    }
  }
}
