package dev.ucc.tests.status;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.ThreadStack;
import dev.ucc.monitor.Wait;
import dev.ucc.testing.Subprocess;
import dev.ucc.tools.status.Dashboard;
import dev.ucc.tools.status.JobStatus;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard of 256 ranks, whose names try to be markup. */
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">\\";
  private static final long SECOND = 1_000_000_000;

  @TempDir Path folder;

  @AutoClose private final HttpClient http = HttpClient.newHttpClient();

  @AutoClose
  private final Dashboard dashboard =
      new Dashboard(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), DashboardTest::job);

  private static JobStatus job(boolean stacks) {
    var quorum =
        new Snapshot(
            1,
            7,
            List.of(new Snapshot.Row(MARKUP, 7, true, "working")),
            MARKUP,
            List.of(new Snapshot.Change(SECOND, true, MARKUP)));
    return new JobStatus(
        MARKUP,
        IntStream.range(0, 256).mapToObj(rank -> rank(rank, stacks)).toList(),
        Optional.of(quorum));
  }

  private static RankState rank(int rank, boolean stacks) {
    boolean slow = rank == 200;
    return rank == 9
        ? RankState.unknown(rank, RankState.SILENT)
        : new RankState(
            rank,
            "rank " + rank,
            "",
            MARKUP,
            rank,
            new RankState.Totals(5, 1 << 20, 1 << 20, 10 * SECOND, slow ? 0 : 8 * SECOND),
            IntStream.range(0, 256).boxed().collect(Collectors.toMap(peer -> peer, _ -> 4096L)),
            Map.of(1L, slow ? 5L : 6L),
            slow
                ? List.of()
                : List.of(new Wait("barrier #6 on " + MARKUP, "", 1, 6, Wait.NOBODY, true, SECOND)),
            stacks
                ? List.of(
                    new ThreadStack(MARKUP, !slow, List.of("App.load(App.java:" + rank + ")")))
                : List.of());
  }

  private HttpResponse<String> send(String method, String link, String... headers)
      throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(link))
            .method(method, HttpRequest.BodyPublishers.noBody());
    return http.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void everyPageNeedsTheTokenAndNoneTakesAChange() throws Exception {
    String[] link = dashboard.link().split("\\?token=", -1);
    for (String page : List.of("", "status.json", "metrics", "dashboard.js")) {
      assertEquals(403, send("GET", link[0] + page).statusCode());
      assertEquals(403, send("GET", link[0] + page + "?token=0" + link[1]).statusCode());
      assertEquals(
          200, send("GET", link[0] + page, "Authorization", "Bearer " + link[1]).statusCode());
      assertEquals(405, send("POST", link[0] + page + "?token=" + link[1]).statusCode());
    }
  }

  @Test
  @Tag("long")
  void promtoolAcceptsTheMetrics() throws Exception {
    Subprocess.require("promtool");
    String metrics = send("GET", dashboard.link().replace("/?", "/metrics?")).body();
    assertTrue(
        metrics.contains("ucc_rank_up{rank=\"9\"} 0.0\n") && metrics.contains("\nucc_step 7.0\n"),
        metrics);

    var check =
        Subprocess.builder(List.of("promtool", "check", "metrics"))
            .redirectInput(Files.writeString(folder.resolve("m"), metrics).toFile());

    assertEquals("", Subprocess.output(check, Duration.ofMinutes(1)));
  }

  @Test
  @Tag("long")
  void aBrowserShowsTheStragglerItsStackAndTheEnd() throws Exception {
    try (Browser browser = new Browser(folder)) {
      browser.open(dashboard.link());
      browser.await("#straggler", "rank 200 on " + MARKUP);
      assertEquals("256", browser.evaluate("document.querySelectorAll('#ranks button').length"));
      assertEquals(
          "true",
          browser.evaluate(
              "document.querySelector('#ranks').getBoundingClientRect().bottom < innerHeight"));
      browser.await("#history", MARKUP);
      browser.await("#table", RankState.SILENT);

      browser.click("#ranks .slow");
      browser.await("#stack", "App.load(App.java:200)");

      assertEquals("0", browser.evaluate("document.images.length"));
      assertEquals(
          "true",
          browser.evaluate(
              "performance.getEntriesByType('resource').every(each => each.name.startsWith(location.origin))"));
      dashboard.end("The job has ended, with status 3");
      browser.await("#state", "with status 3");
    }
  }
}
