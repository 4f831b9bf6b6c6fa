package dev.ucc.tools.output;

import java.io.InputStream;

/** Where ranks' standard output and error go. */
public interface RankOutput {
  /** Starts to pass on a rank's two streams. */
  void attach(int rank, InputStream output, InputStream error);
}
