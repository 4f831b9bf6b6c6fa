package dev.ucc.tools.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ucc.tools.program.Executables;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The process that reaches one host. The only command that it is given is {@code /bin/sh}, which
 * means the same to every login shell and wrapper. All else travels on standard input: first {@code
 * agent.sh}, then each file that the script asks for, and then the agent's frames. Thread-safe.
 */
public final class Ssh {
  /** Starts each line of the script's and the agent's, among whatever else a login prints. */
  public static final String MARK = "#uccrun-agent# ";

  private static final List<String> DEFAULT =
      List.of("ssh", "-T", "-oBatchMode=yes", "-oConnectTimeout=20", "-oServerAliveInterval=20");

  /** How long a host may do nothing before its agent runs. */
  private static final int START_SECONDS = 60;

  private static final int KEPT_LINES = 20;
  private static final int MAX_LINE_BYTES = 4096;

  private final Process process;
  private final String name;
  private final Thread errorReader;
  private final Deque<String> said = new ArrayDeque<>();
  private final AtomicBoolean progressed = new AtomicBoolean();
  private volatile boolean starting = true;
  private volatile boolean stalled;

  /**
   * Starts to connect.
   *
   * @param command the user's, or none
   * @param port 0 for the usual one
   */
  public Ssh(List<String> command, String host, int port) throws IOException {
    List<String> words = new ArrayList<>(command.isEmpty() ? DEFAULT : command);
    name = words.getFirst();
    if (name.contains("/")
        ? !Files.isExecutable(Path.of(name))
        : Executables.find(name).isEmpty()) {
      throw new IOException("there is no command '" + name + "' here");
    }
    // In its own session it outlives Ctrl-C, and so carries the ranks' last words.
    Executables.find("setsid").ifPresent(setsid -> words.addFirst(setsid.toString()));
    if (port != 0) {
      words.addAll(List.of("-p", Integer.toString(port)));
    }
    words.addAll(List.of(host, "/bin/sh"));
    process = new ProcessBuilder(words).start();
    errorReader = Thread.ofPlatform().name("uccrun-ssh-err").daemon().start(this::readErrors);
    Thread.ofPlatform().name("uccrun-ssh-start").daemon().start(this::limitStart);
  }

  /**
   * Has the host fetch what it lacks and start its agent, and returns whether it found the folder.
   *
   * @throws IOException with the reason, which {@link #end} may add to
   */
  public boolean startAgent(AgentFiles delivery) throws IOException {
    try (InputStream script = Objects.requireNonNull(Ssh.class.getResourceAsStream("agent.sh"))) {
      // A shell may read ahead, so it gets one compound command and nothing more until it asks.
      String text = delivery.variables() + new String(script.readAllBytes(), UTF_8);
      try {
        out().write(("{\n" + text + "\n}\n").getBytes(UTF_8));
        out().flush();
      } catch (IOException _) {
        // It has ended already, which the first read tells.
      }
      boolean foundFolder = true;
      while (true) {
        String[] request = nextRequest().split(" ", 2);
        switch (request[0]) {
          case "send" -> delivery.parcel(request[1]).writeTo(out(), () -> progressed.set(true));
          case "homeless" -> foundFolder = false;
          case "running" -> {
            return foundFolder;
          }
          default -> throw new IOException(request[request.length - 1]);
        }
      }
    } catch (IOException e) {
      throw stalled ? new IOException("it did not answer for " + START_SECONDS + " s", e) : e;
    } finally {
      starting = false;
    }
  }

  /** Returns what the agent writes. */
  public InputStream in() {
    return process.getInputStream();
  }

  /** Returns what the agent reads. */
  public OutputStream out() {
    return process.getOutputStream();
  }

  /**
   * Gives the process a moment to exit, and then ends it. Returns its status if it failed, and its
   * last words on lines of their own, to follow a message.
   */
  public String end(Duration patience) throws InterruptedException {
    boolean exited = process.waitFor(patience);
    if (!exited) {
      kill();
    }
    errorReader.join(Duration.ofSeconds(1));
    StringBuilder words = new StringBuilder();
    if (exited && process.exitValue() != 0) {
      words.append(" (").append(name).append(" exited with status " + process.exitValue() + ")");
    }
    synchronized (said) {
      said.forEach(line -> words.append("\n  ").append(line));
    }
    return words.toString();
  }

  /** Ends the process and, if it is a wrapper, the ssh that it runs. */
  public void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.toHandle().destroyForcibly();
    // Not by KILL: a wrapper may run the agent on this machine, and its watchdog must live on.
    children.forEach(ProcessHandle::destroy);
  }

  private String nextRequest() throws IOException {
    while (true) {
      String line = readLine(in());
      progressed.set(true);
      int mark = line.indexOf(MARK);
      if (mark >= 0) {
        return line.substring(mark + MARK.length());
      }
      remember(line);
    }
  }

  private void readErrors() {
    try {
      while (true) {
        remember(readLine(process.getErrorStream()));
      }
    } catch (IOException _) {
      // It has said all.
    }
  }

  private void remember(String line) {
    synchronized (said) {
      if (!line.isBlank() && said.add(line.strip()) && said.size() > KEPT_LINES) {
        said.removeFirst();
      }
    }
  }

  private void limitStart() {
    try {
      for (int idle = 0; starting; idle = progressed.getAndSet(false) ? 0 : idle + 1) {
        if (idle == START_SECONDS) {
          stalled = true;
          kill();
          return;
        }
        SECONDS.sleep(1);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Reads no byte beyond the line, since frames may follow it. */
  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next;
    while ((next = in.read()) >= 0 && next != '\n') {
      if (line.size() < MAX_LINE_BYTES) {
        line.write(next);
      }
    }
    if (next < 0 && line.size() == 0) {
      throw new EOFException("the connection closed before the agent ran");
    }
    return line.toString(UTF_8);
  }
}
