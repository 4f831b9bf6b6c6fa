package dev.ucc.tools.status;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.ThreadStack;
import java.util.List;
import java.util.function.Function;

/** A job's status in JSON, for scripts and the dashboard. Times are in seconds. */
public final class StatusJson {
  private StatusJson() {}

  public static JsonObject of(JobStatus job) {
    JsonObject json = new JsonObject();
    json.addProperty("job", job.title);
    json.addProperty("straggler", job.straggler().map(RankState::rank).orElse(null));
    json.addProperty("deadlock", job.report.deadlock().orElse(null));
    json.add("ranks", array(job.ranks, rank -> rank(job, rank)));
    job.managed.ifPresent(snapshot -> json.add("managed", managed(snapshot)));
    return json;
  }

  private static JsonObject rank(JobStatus job, RankState rank) {
    JsonObject json = new JsonObject();
    json.addProperty("rank", rank.rank());
    json.addProperty("name", rank.name());
    json.addProperty("answered", rank.hasAnswered());
    json.addProperty("host", rank.host());
    json.addProperty("pid", rank.pid());
    json.addProperty("activity", job.report.activity(rank));
    json.addProperty("call", rank.waits().isEmpty() ? null : rank.waits().getFirst().call());
    json.addProperty("callSeconds", JobStatus.callNanos(rank) / 1e9);
    json.addProperty("calls", rank.totals().calls());
    json.addProperty("bytesSent", rank.totals().bytesSent());
    json.addProperty("bytesReceived", rank.totals().bytesReceived());
    json.addProperty("runSeconds", rank.totals().runNanos() / 1e9);
    json.addProperty("waitedSeconds", rank.waitedNanos() / 1e9);
    json.addProperty("delayedOthersSeconds", job.delayNanos(rank) / 1e9);
    JsonObject sentTo = new JsonObject();
    rank.sentTo().forEach((peer, bytes) -> sentTo.addProperty(peer.toString(), bytes));
    json.add("bytesSentTo", sentTo);
    json.add("threads", array(rank.threads(), StatusJson::thread));
    return json;
  }

  private static JsonObject thread(ThreadStack thread) {
    JsonObject json = new JsonObject();
    json.addProperty("name", thread.name());
    JsonArray frames = new JsonArray();
    thread.frames().forEach(frames::add);
    json.add("frames", frames);
    return json;
  }

  private static JsonObject managed(Snapshot snapshot) {
    JsonObject json = new JsonObject();
    json.addProperty("step", snapshot.step());
    json.addProperty("waitingFor", snapshot.waitingFor());
    json.add("members", array(snapshot.rows(), StatusJson::member));
    json.add("history", array(snapshot.history(), StatusJson::change));
    return json;
  }

  private static JsonObject member(Snapshot.Row row) {
    JsonObject json = new JsonObject();
    json.addProperty("name", row.name());
    json.addProperty("step", row.step());
    json.addProperty("inQuorum", row.inQuorum());
    json.addProperty("activity", row.activity());
    return json;
  }

  private static JsonObject change(Snapshot.Change change) {
    JsonObject json = new JsonObject();
    json.addProperty("secondsAgo", change.ageNanos() / 1e9);
    json.addProperty("failure", change.failure());
    json.addProperty("text", change.text());
    return json;
  }

  private static <T> JsonArray array(List<T> items, Function<T, JsonObject> item) {
    JsonArray array = new JsonArray();
    items.stream().map(item).forEach(array::add);
    return array;
  }
}
