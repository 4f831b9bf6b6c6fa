package dev.ucc.managed;

import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.managed.protocol.Snapshot.Row;
import java.util.List;

/** A lighthouse's snapshot, as users see it. */
record LighthouseStatus(Snapshot snapshot) implements Lighthouse.Status {
  @Override
  public long quorumId() {
    return snapshot.quorumId();
  }

  @Override
  public long step() {
    return snapshot.step();
  }

  @Override
  public List<String> members() {
    return snapshot.rows().stream().map(Row::name).toList();
  }

  @Override
  public List<String> quorum() {
    return snapshot.rows().stream().filter(Row::inQuorum).map(Row::name).toList();
  }

  @Override
  public String waitingFor() {
    return snapshot.waitingFor();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("step " + step() + ", ");
    text.append(quorum().isEmpty() ? "no quorum" : "quorum " + quorumId());
    text.append(", ").append(members().size()).append(" connected");
    int width = members().stream().mapToInt(String::length).max().orElse(0);
    for (Row row : snapshot.rows()) {
      text.append("\n  ").append(row.name()).repeat(' ', width + 2 - row.name().length());
      text.append(row.step() < 0 ? "no state" : "step " + row.step());
      text.append(", ").append(row.activity()).append(row.inQuorum() ? ", in the quorum" : "");
    }
    return waitingFor().isEmpty() ? text.toString() : text + "\nwaiting for " + waitingFor();
  }
}
