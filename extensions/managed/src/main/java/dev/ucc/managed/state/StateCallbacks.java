package dev.ucc.managed.state;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * The program's means to write and read its state.
 *
 * @param compared whether members compare digests of what they save
 */
public record StateCallbacks(Saver saver, Loader loader, boolean compared) {
  /** Saves the state to nowhere, and returns its digest, or 0 if states are not compared. */
  long digest() throws IOException {
    if (!compared) {
      return 0;
    }
    StateDigest digest = new StateDigest(OutputStream.nullOutputStream());
    digest.save(saver);
    return digest.value();
  }

  public interface Saver {
    void save(OutputStream out) throws IOException;
  }

  public interface Loader {
    void load(InputStream in) throws IOException;
  }
}
