package dev.ucc.tools.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ucc.bootstrap.Machine;
import dev.ucc.net.Secret;
import dev.ucc.net.SocketAddresses;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves a job's status as a page, as JSON and as metrics, to holders of a token. Thread-safe. */
public final class Dashboard implements AutoCloseable {
  /** For so long one look at the job serves all who ask. */
  private static final long FRESH_NANOS = 500_000_000;

  /** A page asks each second, so one that is open has asked within this time. */
  private static final Duration PAGE_PERIOD = Duration.ofSeconds(2);

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'";

  /** Gives the job's status. */
  public interface Source {
    JobStatus read(boolean stacks) throws IOException, InterruptedException;
  }

  private record Look(JobStatus status, boolean stacks, long nanos) {}

  private final Source source;
  private final String token = Secret.randomHex(16);
  private final HttpServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch endSeen = new CountDownLatch(1);
  private volatile @Nullable String ending;
  private volatile long pageNanos = System.nanoTime() - PAGE_PERIOD.toNanos();
  private @Nullable Look last;

  /** Starts to listen, or throws a {@link LaunchException}. */
  public Dashboard(InetSocketAddress address, Source source) {
    this.source = source;
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new LaunchException(
          LaunchException.FAILURE,
          "the dashboard cannot listen on "
              + SocketAddresses.format(address)
              + ": "
              + e.getMessage());
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** Returns the page's address, with the token. */
  public String link() {
    InetSocketAddress address = server.getAddress();
    String where =
        address.getAddress().isAnyLocalAddress()
            ? Machine.hostName() + ":" + address.getPort()
            : SocketAddresses.format(address);
    return "http://" + where + "/?token=" + token;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      List<String> query =
          List.of(
              Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")
                  .split("&", -1));
      String bearer =
          Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
      if (!equal(bearer, "Bearer " + token)
          && query.stream().noneMatch(word -> equal(word, "token=" + token))) {
        reply(exchange, 403, "text/plain", "Use the link that was printed, with its token.\n");
      } else if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        exchange.sendResponseHeaders(405, -1);
      } else {
        get(exchange, query.contains("stacks"));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean equal(String given, String wanted) {
    return MessageDigest.isEqual(wanted.getBytes(UTF_8), given.getBytes(UTF_8));
  }

  private void get(HttpExchange exchange, boolean stacks) throws IOException, InterruptedException {
    switch (exchange.getRequestURI().getPath()) {
      case "/" ->
          reply(exchange, 200, "text/html", resource("dashboard.html").replace("TOKEN", token));
      case "/dashboard.js" -> reply(exchange, 200, "text/javascript", resource("dashboard.js"));
      case "/dashboard.css" -> reply(exchange, 200, "text/css", resource("dashboard.css"));
      case "/status.json" -> status(exchange, stacks);
      case "/metrics" -> reply(exchange, 200, "text/plain; version=0.0.4", Metrics.of(look(false)));
      default -> reply(exchange, 404, "text/plain", "There is no such page.\n");
    }
  }

  private void status(HttpExchange exchange, boolean stacks)
      throws IOException, InterruptedException {
    pageNanos = System.nanoTime();
    String end = ending;
    if (end == null) {
      reply(exchange, 200, "application/json", StatusJson.of(look(stacks)).toString());
      return;
    }
    JsonObject json = new JsonObject();
    json.addProperty("ended", end);
    reply(exchange, 200, "application/json", json.toString());
    endSeen.countDown();
  }

  private synchronized JobStatus look(boolean stacks) throws IOException, InterruptedException {
    if (last == null
        || (stacks && !last.stacks())
        || System.nanoTime() - last.nanos() >= FRESH_NANOS) {
      last = new Look(source.read(stacks), stacks, System.nanoTime());
    }
    return last.status();
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Dashboard.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static void reply(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    var headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("Cache-Control", "no-store");
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  /** Says how the job has ended, and gives a page that is open the time to hear of it. */
  public void end(String how) throws InterruptedException {
    ending = how;
    if (System.nanoTime() - pageNanos < PAGE_PERIOD.toNanos()) {
      var _ = endSeen.await(PAGE_PERIOD.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
