package dev.ucc.tests.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.jdi.Bootstrap;
import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.managed.Manager;
import dev.ucc.testing.Subprocess;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tools.UccCommand;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Looking inside real jobs: status, timeline, profile, logs and debuggers. */
@Tag("long")
class ObservationTest extends Processes {
  /** Rank 1 is late for each call. The argument says how the job goes on. */
  static final class Late {
    static void main(String[] then) throws Exception {
      try (Context context = Ucc.init()) {
        Team world = context.world().named("all \"of\" us");
        for (int i = 0; i < 10; i++) {
          Thread.sleep(world.rank() == 1 ? 150 : 0);
          world.allreduce(1L, ReduceOp.SUM);
        }
        System.gc();
        world.sendReceive(
            Buffer.of(new int[2]), 1 - world.rank(), 3, Buffer.of(new int[2]), 1 - world.rank(), 3);
        IO.println("rank " + world.rank() + " is " + System.getProperty("who"));
        if (world.rank() == 0 && then[0].equals("read")) {
          readInput();
        } else if (world.rank() == 0 && then[0].equals("throw")) {
          throw new IllegalStateException("a bug");
        }
        world.barrier();
      }
    }

    static void readInput() throws IOException {
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  static final class Member {
    static void main() throws IOException {
      try (Manager manager = Manager.builder().state(_ -> {}, _ -> {}).minReplicas(2).build()) {
        while (manager.currentStep() < 4) {
          manager.startQuorum();
          if (manager.currentStep() == 3 && manager.team().rank() == 0) {
            IO.println("reading");
            Late.readInput();
          }
          manager.allreduce(Buffer.of(new float[4])).await();
          manager.shouldCommit();
        }
      }
    }
  }

  private Outcome ucc(String... arguments) throws Exception {
    return run(Subprocess.java(Subprocess.QUICK_START, UccCommand.class, arguments));
  }

  /** Asks until the job is known, and its rank 1 is in such a call. */
  private JsonObject statusOnceIn(String call, Process holder) throws Exception {
    while (true) {
      Outcome status = ucc("status", "--json", "--stacks", "" + holder.pid());
      assertTrue(holder.isAlive(), status::toString);
      if (status.status() == 0) {
        JsonObject job = JsonParser.parseString(status.cleanOut().getFirst()).getAsJsonObject();
        if (job.getAsJsonArray("ranks").size() == 2
            && rank(job, 1).get("call").toString().contains(call)) {
          return job;
        }
      }
    }
  }

  private static JsonObject rank(JsonObject job, int rank) {
    return job.getAsJsonArray("ranks").get(rank).getAsJsonObject();
  }

  private static void assertHas(Object text, String... parts) {
    for (String part : parts) {
      assertTrue(text.toString().contains(part), () -> "no '" + part + "' in: " + text);
    }
  }

  private Map<String, Long> spans(String file) throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve(file)))
        .getAsJsonObject()
        .getAsJsonArray("traceEvents")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .filter(event -> event.has("dur"))
        .collect(
            Collectors.groupingBy(
                event ->
                    event.get("pid")
                        + " "
                        + event.get(event.has("args") ? "name" : "cat").getAsString(),
                Collectors.counting()));
  }

  @Test
  void statusFindsALaunchedJobAndForgetsIt() throws Exception {
    Process job = start(uccrun(2, Late.class.getName(), "read"));

    JsonObject status = statusOnceIn("barrier", job);

    assertHas(rank(status, 0).get("threads"), "Late.readInput(");
    assertEquals(10, rank(status, 0).get("calls").getAsInt());
    assertHas(
        ucc("status", "" + job.pid()).cleanOut(),
        "delayed others",
        "in barrier #11 on all \"of\" us, waiting for rank 0");
    assertHas(
        Subprocess.output(List.of(Subprocess.JAVA.replaceFirst("java$", "jps"), "-v")),
        rank(status, 1).get("pid") + " RankMain -Duccrun.rank=1");
    Process watcher =
        start(
            Subprocess.java(
                Subprocess.QUICK_START, UccCommand.class, "status", "--watch", "" + job.pid()));
    assertHas(watcher.inputReader(UTF_8).readLine(), "job " + job.pid());
    assertEquals(0, finish(job).status());
    assertEquals(0, finish(watcher).status());
    ucc("status", "" + job.pid()).assertFailed("no job " + job.pid());
  }

  @Test
  void statusAndTheTimelineWorkUnderAnotherLauncher() throws Exception {
    List<Process> ranks = new ArrayList<>();
    for (int rank = 0; rank < 2; rank++) {
      List<String> variables =
          List.of(
              "env",
              "UCC_RANK=" + rank,
              "UCC_WORLD_SIZE=2",
              "UCC_RENDEZVOUS=" + folder,
              "UCC_TRACE_FILE=t.json");
      ranks.add(
          start(
              Subprocess.concat(
                  variables, Subprocess.java(Subprocess.QUICK_START, Late.class, "read"))));
    }

    assertHas(rank(statusOnceIn("barrier", ranks.getFirst()), 0).get("threads"), "Late.readInput(");

    assertEquals(
        List.of(0, 0), List.of(finish(ranks.get(0)).status(), finish(ranks.get(1)).status()));
    assertHas(spans("t.json"), "1 allreduce=10", "2 allreduce=10", "2 barrier=1");
  }

  @Test
  void statusOfAManagedJobHasTheStepAndTheQuorum() throws Exception {
    Process job = start(uccrun(2, "--trace", "t.json", Member.class.getName()));
    assertEquals("reading", job.inputReader(UTF_8).readLine());

    JsonObject status = statusOnceIn("allreduce", job);

    assertHas(status.get("managed"), "\"step\":3", "a quorum of rank 0, rank 1");
    assertHas(rank(status, 0).get("threads"), "Late.readInput(");
    assertHas(rank(status, 1).get("activity"), "waiting for rank 0");
    assertEquals(0, finish(job).status());
    assertHas(spans("t.json"), "1 allreduce=", "2 allreduce=");
  }

  @Test
  void theLaunchersTimeoutShowsWhereTheRanksAre() throws Exception {
    Process job =
        start(uccrun(2, "--timeout", "12", "--trace", "t.json", Late.class.getName(), "read"));

    assertEquals(124, job.waitFor());

    assertHas(finish(job).err(), "rank 0: in no call", "Late.readInput(", "rank 1: in barrier #11");
    assertHas(spans("t.json"), "2 unfinished=1");
  }

  @Test
  void aFailedJobLeavesItsTimelineProfileAndLogs() throws Exception {
    Outcome job =
        run(
            uccrun(
                2,
                "--trace",
                "t.json",
                "--profile",
                "--output-dir",
                "logs",
                "-J-Dwho=number %r",
                Late.class.getName(),
                "throw"));

    job.assertFailed("rank 1 arrived last at ");
    assertTrue(job.err().matches("(?s).*allreduce +16 B +10 .*"), job.err());
    assertHas(
        spans("t.json"),
        "1 allreduce=10",
        "2 allreduce=10",
        "1 send=1",
        "2 receive=1",
        "1 wait=",
        "2 gc=",
        "2 unfinished=");
    assertHas(Files.readString(folder.resolve("logs/rank-0.log")), "rank 0 is number 0", "a bug");
    assertHas(
        Files.readString(folder.resolve("logs/rank-1.log")),
        "rank 1 is number 1",
        "PeerFailedException");
  }

  @Test
  void badOptionsAreRefusedBeforeAnyRankStarts() throws Exception {
    Files.writeString(folder.resolve("Program.java"), "void main() {}");
    run(uccrun(2, "--trace", "Program.java", Late.class.getName())).assertFailed("is no timeline");
    assertEquals("void main() {}", Files.readString(folder.resolve("Program.java")));
    run(uccrun(2, "--trace", "absent/t.json", Late.class.getName()))
        .assertFailed("cannot write the timeline");
    run(uccrun(2, "--output-dir", "Program.java", Late.class.getName()))
        .assertFailed("cannot write the ranks' logs");
    run(uccrun(2, "--debug-rank", "2", Late.class.getName())).assertFailed("the ranks are 0 to 1");
    run(uccrunCommand(2, "--debug-rank", "0", "true")).assertFailed("needs a Java program");
  }

  @Test
  void oneRankWaitsForADebuggerPastAllDeadlines() throws Exception {
    Process job =
        start(
            uccrun(
                2,
                "-x",
                "UCC_TIMEOUT=1ms",
                "--debug-rank",
                "1",
                "--debug-port",
                "0",
                Late.class.getName(),
                "end"));
    String port =
        job.inputReader(UTF_8)
            .readLine()
            .replaceFirst("Listening for transport dt_socket at address: ", "");
    var connector =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(each -> each.name().endsWith("SocketAttach"))
            .findFirst()
            .orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(port);

    var debugged = connector.attach(arguments);
    debugged.eventQueue().remove().resume();

    assertEquals(2, finish(job).cleanOut().size());
  }
}
