package dev.ucc.bootstrap.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.ConfigException;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.net.Secret;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Chooses where a job's ranks meet. Every rank must come to the same choice by itself. */
final class RendezvousMethods {
  private static final String SET_SECRET =
      "UCC_SECRET (or UCC_SECRET_FILE) to the same random text on all ranks";

  private static final String[] NODE_COUNTS = {
    "SLURM_STEP_NUM_NODES",
    "SLURM_NNODES",
    "SLURM_JOB_NUM_NODES",
    "PBS_NUM_NODES",
    "FLUX_JOB_NNODES"
  };

  private final LauncherDetection place;
  private final LauncherKind launcher;
  private final ProcessEnvironment around;
  private final ListenPolicy policy;
  private final String secret;

  RendezvousMethods(LauncherDetection place, LauncherKind launcher, ListenPolicy policy) {
    this.place = place;
    this.launcher = launcher;
    this.policy = policy;
    around = place.around;
    secret = place.secret();
  }

  RendezvousMethod choose(JoinDeadline deadline) throws IOException {
    String given = place.rendezvous();
    if (given.contains("/") || (!given.isEmpty() && Files.isDirectory(Path.of(given)))) {
      return new FolderMethod(Path.of(given), name(""), policy, isOneHost());
    } else if (!given.isEmpty() && !given.contains(":")) {
      throw new ConfigException(
          "UCC_RENDEZVOUS is \"" + given + "\"; it must be host:port, or the path of a folder");
    } else if (!given.isEmpty()) {
      var addresses = Rendezvous.addresses("UCC_RENDEZVOUS", given);
      if (!secret.isEmpty()) {
        return new PortMethod(addresses, sign(""), policy, true);
      }
    } else if (launcher == LauncherKind.TORCHRUN) {
      requireMaster();
    }
    if (isOneHost() || (secret.isEmpty() && isMasterHere())) {
      Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
      return new FolderMethod(temporary, name(ListenPolicy.networkId() + localId()), policy, true);
    } else if (launcher == LauncherKind.MPICH && PmiMethod.isOffered(around)) {
      return new PmiMethod(place, policy, deadline);
    }
    String host = given.isEmpty() ? firstHost() : given;
    if (host.isEmpty() || secret.isEmpty()) {
      throw missing(host.isEmpty());
    }
    return PortMethod.on(host, jobId(), sign(""), policy);
  }

  private ConfigException missing(boolean address) {
    String names = !address ? "UCC_SECRET is" : "UCC_RENDEZVOUS is";
    String advice =
        !address
            ? SET_SECRET
            : "UCC_RENDEZVOUS to rank 0's host:port"
                + (secret.isEmpty() ? " and " + SET_SECRET : "");
    return new ConfigException(
        "%s not set, and this process (%s) needs it to meet ranks on other hosts. Set %s; or set just UCC_RENDEZVOUS, to a folder that all hosts share"
            .formatted(names, place, advice));
  }

  private void requireMaster() {
    for (String name : List.of("MASTER_ADDR", "MASTER_PORT")) {
      if (!around.has(name)) {
        throw new ConfigException(
            name
                + " is not set, though RANK and WORLD_SIZE are; set it as torchrun does, or set"
                + " UCC_RENDEZVOUS");
      }
    }
    Rendezvous.number("MASTER_PORT", around.get("MASTER_PORT"), 0, 65535);
  }

  /** Returns whether the launcher says that all ranks are on this host. */
  private boolean isOneHost() {
    String size = Integer.toString(place.size());
    return switch (launcher) {
      case TORCHRUN -> around.get("LOCAL_WORLD_SIZE").equals(size);
      case OPEN_MPI -> isAll(around.get("OMPI_COMM_WORLD_LOCAL_SIZE"), "PMIX_RANK");
      case MPICH -> isAll(around.get("MPI_LOCALNRANKS", "PMI_LOCAL_SIZE"), "PMI_FD", "PMI_PORT");
      case SLURM -> !hasSeveralNodes();
      case UCC, KUBERNETES -> false;
    };
  }

  /**
   * Returns whether a count of local ranks is all of them. Where it is missing, only variables that
   * were set by hand, outside any job of several nodes, mean one host.
   *
   * @param signs variables that only a real launcher sets
   */
  private boolean isAll(String localRanks, String... signs) {
    if (!localRanks.isEmpty()) {
      return localRanks.equals(Integer.toString(place.size()));
    }
    return around.has(NODE_COUNTS) ? !hasSeveralNodes() : !around.has(signs) && !hasSeveralNodes();
  }

  private boolean hasSeveralNodes() {
    String list = nodeList();
    return around.has(NODE_COUNTS)
        ? !around.get(NODE_COUNTS).equals("1")
        : list.matches(".*(,|\\[[0-9]+-).*");
  }

  private String nodeList() {
    return around.get("SLURM_STEP_NODELIST", "SLURM_JOB_NODELIST", "SLURM_NODELIST");
  }

  /** With torchrun's variables set by hand, this is the only sign of a job on one host. */
  private boolean isMasterHere() throws IOException {
    try {
      return launcher == LauncherKind.TORCHRUN
          && !around.has("LOCAL_WORLD_SIZE")
          && around.has("MASTER_ADDR")
          && PortMethod.isHere(InetAddress.getByName(around.get("MASTER_ADDR")));
    } catch (UnknownHostException _) {
      return false;
    }
  }

  /** Returns the host of rank 0, if the launcher tells it. */
  private String firstHost() {
    return switch (launcher) {
      case TORCHRUN, KUBERNETES -> around.get("MASTER_ADDR");
      case SLURM ->
          place.rank() == 0 && !List.of("", "0").contains(around.get("SLURM_NODEID"))
              ? ""
              : firstNode(nodeList());
      case OPEN_MPI, MPICH, UCC -> "";
    };
  }

  /** Returns the first name in a list such as {@code rack[1-2]n[007-012,20],login}. */
  static String firstNode(String list) {
    return list.replaceAll("\\[([0-9]+)[^\\]]*]", "$1").split(",", -1)[0];
  }

  /** Returns what all of the job's ranks have in common, and no job that runs beside it. */
  private String jobId() {
    List<String> parts =
        switch (launcher) {
          // Not MASTER_ADDR: some operators give rank 0 "localhost", and the others its name.
          case TORCHRUN, KUBERNETES ->
              List.of(around.get("MASTER_PORT"), around.get("TORCHELASTIC_RUN_ID"));
          case OPEN_MPI -> List.of(around.get("PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"));
          case MPICH -> {
            int proxy = around.nearest(launcher);
            Ancestor found = proxy < 0 ? null : around.ancestors().get(proxy);
            yield found == null
                ? List.of(around.get("PMI_JOBID", "PMI_KVSNAME"))
                : List.of(found.option("--control-port"), found.option("--pgid"));
          }
          case SLURM ->
              List.of(
                  around.get("SLURM_CLUSTER_NAME"),
                  around.get("SLURM_JOB_ID", "SLURM_JOBID"),
                  around.get("SLURM_STEP_ID", "SLURM_STEPID"));
          case UCC -> List.of();
        };
    return String.join(" ", launcher.name(), String.join(" ", parts));
  }

  /** Returns what further tells jobs apart, but is the same only within a host. */
  private String localId() {
    int age = launcher == LauncherKind.MPICH ? around.age(launcher.variables) : 0;
    return switch (launcher) {
      case TORCHRUN -> around.get("TORCHELASTIC_RESTART_COUNT");
      case OPEN_MPI -> around.get("PMIX_SERVER_URI2");
      case MPICH ->
          around.nearest(launcher) < 0 && age < around.ancestors().size()
              ? Long.toString(around.ancestors().get(age).pid())
              : "";
      case UCC, SLURM, KUBERNETES -> "";
    };
  }

  private String name(String more) {
    return sign("folder of " + System.getProperty("user.name") + more).substring(0, 24);
  }

  /** Jobs that share a secret, as the steps of one script do, still get different results. */
  private String sign(String purpose) {
    Secret key = new Secret(secret.isEmpty() ? "none" : secret);
    return HexFormat.of().formatHex(key.sign("meeting ".concat(purpose), jobId().getBytes(UTF_8)));
  }
}
