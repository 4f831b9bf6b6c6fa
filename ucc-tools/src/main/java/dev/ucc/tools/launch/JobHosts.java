package dev.ucc.tools.launch;

import dev.ucc.tools.hosts.Host;
import dev.ucc.tools.program.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All hosts of a job, and the seat of each rank on one. Call it from one thread, but for {@link
 * #hosts}.
 */
final class JobHosts {
  /** Where a rank runs. */
  record Seat(RankHost host, int localRank) {}

  private final Map<Integer, Seat> seats = new HashMap<>();
  private final List<RemoteHost> remotes = new ArrayList<>();
  private @Nullable LocalHost local;

  /**
   * Makes this host ready, and contacts no other yet. Call {@link #end} afterwards.
   *
   * @param program empty only if no rank is here
   */
  JobHosts(
      Job job,
      HostLayout layout,
      Optional<Program> program,
      JobSettings settings,
      JobServices services)
      throws IOException {
    if (!layout.remote().isEmpty()) {
      HostFiles shipment = new HostFiles(job, program, services);
      for (Map.Entry<Host, List<Integer>> host : layout.remote().entrySet()) {
        AgentSetup setup = shipment.setup(remotes.size() + 1, host.getValue().size());
        remotes.add(
            new RemoteHost(host.getKey(), job.remoting().ssh(), shipment.delivery(), setup));
        seat(host.getValue(), remotes.getLast());
      }
    }
    if (!layout.local().isEmpty()) {
      LocalHost.Share share =
          new LocalHost.Share(
              services.store().jobId(), 0, layout.local().size(), job.binding(), job.grace());
      local = new LocalHost(share, job.invocation(), program.orElseThrow(), settings, null);
      seat(layout.local(), local);
    }
  }

  List<RemoteHost> remotes() {
    return remotes;
  }

  Seat seatOf(int rank) {
    return Objects.requireNonNull(seats.get(rank));
  }

  List<RankHost> hosts() {
    List<RankHost> all = new ArrayList<>(remotes);
    if (local != null) {
      all.add(local);
    }
    return all;
  }

  /** Ends the job on all hosts at once, and waits for this one. */
  void end(boolean succeeded) throws InterruptedException {
    for (RankHost host : hosts()) {
      host.end(succeeded);
    }
  }

  /** Waits until the other hosts have ended the job and sent all output, or are lost. */
  void awaitRemotes() throws InterruptedException {
    for (RemoteHost remote : remotes) {
      remote.awaitEnd();
    }
  }

  private void seat(List<Integer> ranks, RankHost host) {
    for (int localRank = 0; localRank < ranks.size(); localRank++) {
      seats.put(ranks.get(localRank), new Seat(host, localRank));
    }
  }
}
