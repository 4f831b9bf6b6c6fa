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

/**
 * Installs the other libraries, and knows how to start them.
 *
 * @param sources the folder of the drivers' sources
 * @param home the folder that they are installed in
 */
record Peers(Path sources, Path home) {
  static Peers of(Path root) {
    String home = System.getenv().getOrDefault("PEERS_HOME", "");
    String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return new Peers(
        root.resolve("bench/peers"),
        home.isEmpty() ? Path.of(user, ".cache", "ucc-peers") : Path.of(home).toAbsolutePath());
  }

  /** Installs whichever of the peers over this transport are missing. */
  void install(String transport) throws IOException, InterruptedException {
    installOpenMpi();
    installMpi("mpich", List.of("mpich=5"));
    if (transport.equals("tcp") && !Files.exists(glooDriver())) {
      installGloo();
    }
  }

  void installOpenMpi() throws IOException, InterruptedException {
    installMpi("openmpi", List.of("openmpi=5", "ucc", "ucx"));
  }

  /** Returns the command that starts Open MPI's driver over shared memory. */
  List<String> openMpiCommand(int ranks) {
    return Objects.requireNonNull(mpiCommands("shm", ranks).get("openmpi"));
  }

  Path glooDriver() {
    return home.resolve("gloo_driver");
  }

  /** Returns each MPI peer's command, held to one transport and to loopback. */
  Map<String, List<String>> mpiCommands(String transport, int ranks) {
    boolean crowded = ranks > Runtime.getRuntime().availableProcessors();
    String paths = transport.equals("shm") ? "sm,self" : "tcp,self";
    List<String> env = command("env", "UCX_TLS=" + paths, "UCX_NET_DEVICES=lo");
    List<String> mpirun =
        command(
            command(env, home.resolve("openmpi/bin/mpirun"), "-n", ranks, "--allow-run-as-root"),
            crowded ? List.of("--oversubscribe") : List.of("--bind-to", "core"),
            mca("pml", "ob1"),
            mca("btl", paths),
            mca("btl_tcp_if_include", "lo"),
            mca("mpi_yield_when_idle", crowded ? "1" : "0"));
    Path driver = home.resolve("openmpi/driver");
    Map<String, List<String>> commands = new LinkedHashMap<>();
    commands.put("openmpi", command(mpirun, mca("coll", "^ucc"), driver));
    commands.put(
        "ucc",
        command(mpirun, mca("coll_ucc_enable", "1"), mca("coll_ucc_priority", "100"), driver));
    // MPICH spins without yielding, so crowded ranks would take milliseconds a call.
    if (!crowded) {
      commands.put(
          "mpich",
          command(
              command(env, "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo"),
              "MPIR_CVAR_NOLOCAL=" + (transport.equals("tcp") ? 1 : 0),
              command(home.resolve("mpich/bin/mpiexec"), "-n", ranks),
              List.of("-iface", "lo", "-bind-to", "core"),
              home.resolve("mpich/driver")));
    }
    return commands;
  }

  private static List<String> mca(String name, String value) {
    return List.of("--mca", name, value);
  }

  private void installMpi(String name, List<String> packages)
      throws IOException, InterruptedException {
    Path prefix = home.resolve(name);
    if (Files.exists(prefix.resolve("driver"))) {
      return;
    }
    need("gcc", "to compile the peers' driver; apt-get install gcc libc6-dev");
    if (!Files.exists(prefix.resolve("include/mpi.h"))) {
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
    output(
        command(
            command("gcc", "-O2", "-Wall", sources.resolve("mpi_driver.c")),
            List.of("-I" + prefix + "/include", "-L" + prefix + "/lib"),
            command("-Wl,-rpath," + prefix + "/lib", "-lmpi", "-o", prefix.resolve("driver"))));
  }

  private void installGloo() throws IOException, InterruptedException {
    need("g++", "to compile Gloo's driver; apt-get install g++");
    if (!Files.exists(Path.of("/usr/include/gloo/allreduce.h"))) {
      if (!System.getProperty("user.name").equals("root") || !Processes.onPath("apt-get")) {
        throw new Failure("found no Gloo in /usr/include; as root, apt-get install libgloo-dev");
      }
      System.err.println("compare: installing Debian's libgloo-dev");
      output(command("apt-get", "update", "-q"));
      output(command("apt-get", "install", "-yq", "libgloo-dev"));
    }
    output(
        command(
            command("g++", "-O3", "-Wall", "-march=native", sources.resolve("gloo_driver.cc")),
            command("-lgloo", "-pthread", "-o", glooDriver())));
  }
}
