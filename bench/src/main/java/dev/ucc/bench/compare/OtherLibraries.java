package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.Processes.command;
import static dev.ucc.bench.compare.Processes.need;
import static dev.ucc.bench.compare.Processes.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Installs the other libraries, and knows how to start them.
 *
 * @param sources the folder of the drivers' sources
 * @param home the folder that they are installed in
 */
record OtherLibraries(Path sources, Path home) {
  private static final String OPEN_MPI = "openmpi";
  private static final String MPICH = "mpich";
  private static final String DRIVER = "mpi_driver";
  private static final String SOLVER = "solver";

  static OtherLibraries of(Path root) {
    String home = System.getenv().getOrDefault("PEERS_HOME", "");
    String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return new OtherLibraries(
        root.resolve("bench/peers"),
        home.isEmpty() ? Path.of(user, ".cache", "ucc-peers") : Path.of(home).toAbsolutePath());
  }

  void installMpiDrivers() throws IOException, InterruptedException {
    installMpiProgram(OPEN_MPI, DRIVER);
    installMpiProgram(MPICH, DRIVER);
  }

  /** Returns the command that starts Open MPI's driver over shared memory, installed if missing. */
  List<String> openMpiDriver(int ranks) throws IOException, InterruptedException {
    installMpiProgram(OPEN_MPI, DRIVER);
    return Objects.requireNonNull(mpiCommands("shm", ranks).get(OPEN_MPI));
  }

  /** Returns the command that starts the solver in C over shared memory, installed if missing. */
  List<String> openMpiSolver(int ranks) throws IOException, InterruptedException {
    installMpiProgram(OPEN_MPI, SOLVER);
    return command(mpirun("shm", ranks), binary(OPEN_MPI, SOLVER));
  }

  Path glooDriver() throws IOException {
    return binary("gloo", "driver");
  }

  /**
   * Returns where a program is kept, once compiled against a library. The name has a checksum of
   * the sources, so that neither an edit nor another checkout leaves a stale binary in use.
   */
  Path binary(String library, String program) throws IOException {
    CRC32 checksum = new CRC32();
    try (Stream<Path> files = Files.list(sources)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        checksum.update(Files.readAllBytes(file));
      }
    }
    return home.resolve("programs", "%s-%s-%08x".formatted(library, program, checksum.getValue()));
  }

  /** Returns each MPI peer's command, held to one transport and to loopback. */
  Map<String, List<String>> mpiCommands(String transport, int ranks) throws IOException {
    List<String> mpirun = mpirun(transport, ranks);
    Path driver = binary(OPEN_MPI, DRIVER);
    Map<String, List<String>> commands = new LinkedHashMap<>();
    boolean uccAlone = transport.equals("ucx");
    if (!uccAlone) {
      commands.put(OPEN_MPI, command(mpirun, mca("coll", "^ucc"), driver));
    }
    commands.put(
        "ucc",
        command(mpirun, mca("coll_ucc_enable", "1"), mca("coll_ucc_priority", "100"), driver));
    // MPICH spins without yielding, so crowded ranks would take milliseconds a call.
    if (!uccAlone && !crowded(ranks)) {
      commands.put(
          MPICH,
          command(
              command(env(transport), "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo"),
              "MPIR_CVAR_NOLOCAL=" + (transport.equals("tcp") ? 1 : 0),
              command(home.resolve("mpich/bin/mpiexec"), "-n", ranks),
              List.of("-iface", "lo", "-bind-to", "core"),
              binary(MPICH, DRIVER)));
    }
    return commands;
  }

  /** Returns what starts our own job on a transport. On ucx it gets the library that UCC has. */
  List<String> ourEnvironment(String transport) {
    String library = "UCC_TL_UCX_LIBRARY=" + home.resolve("openmpi/lib/libucp.so.0");
    return command(
        transport.equals("ucx") ? command(env(transport), library) : List.of("env"),
        "UCC_TLS=" + transport);
  }

  private List<String> mpirun(String transport, int ranks) {
    return command(
        command(
            env(transport), home.resolve("openmpi/bin/mpirun"), "-n", ranks, "--allow-run-as-root"),
        crowded(ranks) ? List.of("--oversubscribe") : List.of("--bind-to", "core"),
        mca("pml", "ob1"),
        mca("btl", paths(transport)),
        mca("btl_tcp_if_include", "lo"),
        mca("mpi_yield_when_idle", crowded(ranks) ? "1" : "0"));
  }

  private static List<String> env(String transport) {
    return command("env", "UCX_TLS=" + paths(transport), "UCX_NET_DEVICES=lo");
  }

  private static String paths(String transport) {
    return transport.equals("shm") ? "sm,self" : "tcp,self";
  }

  private static boolean crowded(int ranks) {
    return ranks > Runtime.getRuntime().availableProcessors();
  }

  private static List<String> mca(String name, String value) {
    return List.of("--mca", name, value);
  }

  private void installMpiProgram(String name, String program)
      throws IOException, InterruptedException {
    Path prefix = home.resolve(name);
    Path binary = binary(name, program);
    boolean installed = Files.exists(prefix.resolve("include/mpi.h"));
    if (installed && Files.exists(binary)) {
      return;
    }
    need("gcc", "to compile the peers' programs; apt-get install gcc libc6-dev");
    if (!installed) {
      List<String> packages =
          name.equals(OPEN_MPI) ? List.of("openmpi=5", "ucc", "ucx") : List.of("mpich=5");
      need(
          "micromamba",
          "to install " + name + " from conda-forge; see https://mamba.readthedocs.io");
      System.err.println("compare: installing " + packages + " in " + prefix);
      output(
          command(
              command("micromamba", "create", "-yq", "-p", prefix),
              List.of("--override-channels", "-c", "conda-forge"),
              packages));
    }
    Files.createDirectories(binary.getParent());
    output(
        command(
            command("gcc", "-O2", "-Wall", sources.resolve(program + ".c")),
            List.of("-I" + prefix + "/include", "-L" + prefix + "/lib"),
            command("-Wl,-rpath," + prefix + "/lib", "-lmpi", "-o", binary)));
  }

  void installGlooDriver() throws IOException, InterruptedException {
    Path binary = glooDriver();
    if (Files.exists(binary)) {
      return;
    }
    need("g++", "to compile Gloo's driver; apt-get install g++");
    if (!Files.exists(Path.of("/usr/include/gloo/allreduce.h"))) {
      if (!System.getProperty("user.name").equals("root") || !Processes.onPath("apt-get")) {
        throw new CompareException(
            "found no Gloo in /usr/include; as root, apt-get install libgloo-dev");
      }
      System.err.println("compare: installing Debian's libgloo-dev");
      output(command("apt-get", "update", "-q"));
      output(command("apt-get", "install", "-yq", "libgloo-dev"));
    }
    Files.createDirectories(binary.getParent());
    output(
        command(
            command("g++", "-O3", "-Wall", "-march=native", sources.resolve("gloo_driver.cc")),
            command("-lgloo", "-pthread", "-o", binary)));
  }
}
