package dev.ucc.tools.launch;

import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.Encryption;
import dev.ucc.tools.output.JobOutput;
import dev.ucc.tools.output.RankLogs;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.status.Dashboard;
import dev.ucc.tools.status.JobStatus;
import dev.ucc.tools.status.StatusSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets people look inside a launcher's job: its status and dashboard, its timeline and its profile.
 */
final class JobObserver implements AutoCloseable {
  /** Tells a rank's host to have it wait for a debugger on this port. */
  static final String DEBUG_PORT = "UCCRUN_DEBUG_PORT";

  private final Job job;
  private final JobServices services;
  private final Optional<Path> trace;
  private final boolean profile;
  private final Encryption encryption;
  private @Nullable Dashboard dashboard;

  /**
   * Throws a {@link LaunchException} if what is asked for cannot be done, before any rank starts.
   */
  JobObserver(Job job, JobSettings settings, JobServices services) {
    this.job = job;
    this.services = services;
    encryption = settings.encryption();
    Job.Observation wanted = job.observation();
    trace = wanted.trace().isPresent() ? wanted.trace() : settings.trace();
    profile = wanted.profile() || settings.profile();
    if (trace.isPresent()) {
      checkTraceFile(trace.get());
    }
    if (wanted.outputFolder().isPresent()) {
      RankLogs.prepare(wanted.outputFolder().get(), job.ranks());
    }
    if (settings.status()) {
      Optional<InetSocketAddress> lighthouse = services.lighthouseAddress();
      services
          .store()
          .advertise(
              job.invocation().program(),
              lighthouse.isEmpty() ? "" : SocketAddresses.format(lighthouse.get()),
              settings.listenPolicy());
    }
    if (wanted.dashboard().isPresent()) {
      dashboard = new Dashboard(wanted.dashboard().get(), source()::read);
      System.err.println("uccrun: the dashboard is at " + dashboard.link());
    }
  }

  /** {@code --trace Program.java data} has lost its file's name, and must not cost the program. */
  private static void checkTraceFile(Path file) {
    try {
      if (Files.isRegularFile(file)) {
        try (InputStream old = Files.newInputStream(file)) {
          int first = old.read();
          if (first >= 0 && first != '{') {
            throw new LaunchException(
                LaunchException.MISUSE,
                file + " exists and is no timeline; name another file for the trace");
          }
        }
      }
      Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
    } catch (IOException e) {
      throw new LaunchException("cannot write the timeline to " + file, e);
    }
  }

  private StatusSource source() {
    return new StatusSource(
        "job " + ProcessHandle.current().pid() + ", " + job.invocation().program(),
        Optional.of(services.store().addresses().getFirst()),
        services.lighthouseAddress(),
        services.secret(),
        encryption);
  }

  /** Adds the variables that have a rank record, or wait for a debugger. */
  void addVariables(int rank, Map<String, String> variables) {
    if (trace.isPresent()) {
      variables.put("UCC_TRACE_FILE", trace.get().toString());
    }
    if (profile) {
      variables.put("UCC_PROFILE", "yes");
    }
    if (job.observation().debugRank() >= 0) {
      variables.putAll(
          Map.of("UCC_DEADLINES", "no", "UCC_TIMEOUT", "never", "UCC_WARN_AFTER", "never"));
    }
    if (job.observation().debugRank() == rank) {
      variables.put(DEBUG_PORT, Integer.toString(job.observation().debugPort()));
    }
  }

  /**
   * Returns lines that say where the ranks are, each after a newline; none if they have not joined.
   */
  String whereRanksAre() throws InterruptedException {
    try {
      JobStatus status = source().read(true);
      return status.isEmpty() ? "" : "\n" + status.describeBriefly();
    } catch (IOException e) {
      return "\n  where they are is not known: " + e.getMessage();
    }
  }

  /** Puts out what the job has recorded, and returns the status to exit with. */
  int finish(int status) throws InterruptedException {
    int result = status;
    if (profile) {
      JobOutput.tryNotice("profile: " + services.store().spans().describeProfile());
    }
    if (trace.isPresent()) {
      try {
        JobOutput.tryNotice(
            "the timeline is in "
                + trace.get()
                + services.store().spans().writeTimeline(trace.get()));
      } catch (IOException e) {
        JobOutput.tryNotice("cannot write the timeline to " + trace.get() + ": " + e.getMessage());
        result = status == 0 ? LaunchException.FAILURE : status;
      }
    }
    if (dashboard != null) {
      dashboard.end("The job has ended, with status " + result);
    }
    return result;
  }

  @Override
  public void close() {
    if (dashboard != null) {
      dashboard.close();
    }
  }
}
