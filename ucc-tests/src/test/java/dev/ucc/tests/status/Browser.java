package dev.ucc.tests.status;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Headless Chromium, through WebDriver. It can resolve no name, and so reaches only loopback. */
final class Browser implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String session;

  Browser(Path profile) throws Exception {
    Subprocess.require("chromedriver", "chromium");
    driver =
        Subprocess.builder(List.of("chromedriver", "--port=0")).redirectErrorStream(true).start();
    try {
      String line =
          driver
              .inputReader()
              .lines()
              .filter(each -> each.contains("started successfully"))
              .findFirst()
              .orElseThrow();
      session = "http://127.0.0.1:" + line.replaceAll("\\D", "") + "/session";
      List<String> flags =
          List.of(
              "--headless",
              "--no-sandbox",
              "--disable-dev-shm-usage",
              "--no-proxy-server",
              "--disable-background-networking",
              "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
              "--window-size=1200,1000",
              "--user-data-dir=" + profile);
      session +=
          "/"
              + post(
                      "",
                      Map.of(
                          "capabilities",
                          Map.of(
                              "alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", flags)))))
                  .getAsJsonObject()
                  .get("sessionId")
                  .getAsString();
    } catch (Exception | Error e) {
      Subprocess.kill(driver);
      throw e;
    }
  }

  void open(String link) throws Exception {
    post("/url", Map.of("url", link));
  }

  String evaluate(String expression) throws Exception {
    return post(
            "/execute/sync",
            Map.of("script", "return String(" + expression + ")", "args", List.of()))
        .getAsString();
  }

  /** Waits until an element shows some words, and returns its text. */
  String await(String selector, String words) throws Exception {
    long startNanos = System.nanoTime();
    while (true) {
      String text = evaluate("document.querySelector('" + selector + "')?.innerText");
      if (text.contains(words)) {
        return text;
      }
      assertTrue(
          System.nanoTime() - startNanos < Duration.ofMinutes(1).toNanos(),
          "no '" + words + "' in: " + text);
    }
  }

  void click(String selector) throws Exception {
    JsonElement found = post("/element", Map.of("using", "css selector", "value", selector));
    post(
        "/element/"
            + found.getAsJsonObject().asMap().values().iterator().next().getAsString()
            + "/click",
        Map.of());
  }

  private JsonElement post(String path, Object body) throws Exception {
    return send(
        HttpRequest.newBuilder(URI.create(session + path))
            .POST(HttpRequest.BodyPublishers.ofString(new Gson().toJson(body))));
  }

  private JsonElement send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertEquals(200, answer.statusCode(), answer.body());
    return JsonParser.parseString(answer.body()).getAsJsonObject().get("value");
  }

  @Override
  public void close() throws IOException {
    try (http) {
      send(HttpRequest.newBuilder(URI.create(session)).DELETE());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    } finally {
      Subprocess.kill(driver);
    }
  }
}
