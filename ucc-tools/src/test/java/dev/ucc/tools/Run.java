package dev.ucc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A command that a test has started. */
record Run(Process process, Path errorFile) {
  /** What a command left. {@code out} is what the test had not read yet. */
  record Result(int status, String out, String err) {
    /** Returns the output, having checked that the command succeeded without a word of error. */
    String cleanOut() {
      assertEquals(new Result(0, out, ""), this);
      return out;
    }

    List<String> sortedLines() {
      return cleanOut().lines().sorted().toList();
    }

    void assertFailed(int expectedStatus, String... words) {
      assertEquals(expectedStatus, status, err);
      for (String word : words) {
        assertTrue(err.contains(word), "no '" + word + "' in: " + err);
      }
    }
  }

  BufferedReader out() {
    return process.inputReader(UTF_8);
  }

  String readLine() throws IOException {
    String line = out().readLine();
    assertNotNull(line, Files.readString(errorFile));
    return line;
  }

  void write(String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Ends the command's input, and waits for it to exit. */
  Result finish() throws Exception {
    process.getOutputStream().close();
    String out = out().readAllAsString();
    return new Result(status(), out, Files.readString(errorFile));
  }

  int status() throws InterruptedException {
    assertTrue(process.waitFor(60, SECONDS), "the command did not end");
    return process.exitValue();
  }
}
