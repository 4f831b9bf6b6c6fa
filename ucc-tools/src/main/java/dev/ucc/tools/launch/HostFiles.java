package dev.ucc.tools.launch;

import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.MpiApi;
import dev.ucc.tools.program.Program;
import dev.ucc.tools.program.RankJvm;
import dev.ucc.tools.remote.AgentFiles;
import dev.ucc.tools.remote.JarPacker;
import dev.ucc.tools.remote.ShippedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** All that other hosts are sent for a job: UCC's jars, the program, its settings and variables. */
final class HostFiles {
  private final Job job;
  private final JobServices services;
  private final AgentFiles delivery;
  private final List<ShippedFile> files = new ArrayList<>();
  private final List<String> classPath = new ArrayList<>();
  private final String program;
  private final List<String> jvmOptions;
  private final String configFile;

  /** Packs a job. With no program, each host looks for a command of that name. */
  HostFiles(Job job, Optional<Program> found, JobServices services) throws IOException {
    this.job = job;
    this.services = services;
    Invocation invocation = job.invocation();
    switch (found.orElse(null)) {
      case Program.MainClass main -> {
        program = main.name();
        jvmOptions = main.invocation().jvmOptions();
        addClassPath(main.classPath());
      }
      case Program.Source source -> {
        program = source.mainClass();
        jvmOptions = source.invocation().jvmOptions();
        classPath.add(add(JarPacker.jar(source.jar())));
        addClassPath(source.classPath());
        classPath.add(source.root().toAbsolutePath().toString());
      }
      case null, default -> {
        program = invocation.program();
        jvmOptions = List.of();
      }
    }
    Optional<Path> settings = JobSettings.configFile(invocation);
    configFile = settings.isEmpty() ? "" : add(ShippedFile.of(settings.get()));
    boolean namesJdk = job.remoting().exported().contains("JAVA_HOME");
    delivery =
        new AgentFiles(
            Agent.class.getName(),
            new JarPacker()
                .pack(
                    ClassPath.library(
                            jvmOptions.contains(MpiApi.MPJ.option()) ? MpiApi.MPJ : MpiApi.OPEN_MPI)
                        .plus(ClassPath.tools())),
            files,
            namesJdk ? invocation.variable("JAVA_HOME").orElse("") : "",
            invocation.resolve(Path.of("")),
            invocation.folder().isPresent());
  }

  AgentFiles delivery() {
    return delivery;
  }

  AgentSetup setup(int hostNumber, int localRanks) {
    return new AgentSetup(
        services.store().jobId(),
        hostNumber,
        localRanks,
        job.binding(),
        job.grace(),
        job.remoting().silence(),
        program,
        job.invocation().arguments(),
        classPath,
        jvmOptions,
        configFile,
        variables(),
        ListenPolicy.networkId(),
        services.store().addresses().stream().map(SocketAddresses::format).toList(),
        services.secret());
  }

  private void addClassPath(ClassPath entries) throws IOException {
    for (ShippedFile parcel : new JarPacker().pack(entries)) {
      classPath.add(add(parcel));
    }
    // What was left out of a folder is still found on a host that shares it.
    for (Path entry : entries.entries()) {
      if (!Files.isRegularFile(entry)) {
        classPath.add(entry.toString());
      }
    }
  }

  private String add(ShippedFile parcel) {
    files.add(parcel);
    return parcel.name();
  }

  private List<String> variables() {
    Set<String> names = new TreeSet<>(System.getenv().keySet());
    // One id for all would make the hosts pass for one.
    names.removeAll(List.of("UCC_HOST_ID", "NCCL_HOSTID"));
    names.removeIf(name -> !name.matches("(UCC|NCCL|UCX|OMP)_.*"));
    names.addAll(RankJvm.OPTION_VARIABLES);
    names.addAll(job.remoting().exported());
    return names.stream()
        .flatMap(name -> job.invocation().variable(name).map(value -> name + "=" + value).stream())
        .toList();
  }
}
