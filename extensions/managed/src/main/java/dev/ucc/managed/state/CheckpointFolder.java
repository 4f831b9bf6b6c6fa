package dev.ucc.managed.state;

import dev.ucc.UccException;
import dev.ucc.managed.member.MemberLog;
import dev.ucc.managed.protocol.DurableFiles;
import dev.ucc.managed.protocol.StateVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of checkpoints, which any number of a job's members may share. The first of them to
 * begin the draft of a version writes it. Thread-safe.
 */
public final class CheckpointFolder {
  static final int KEPT = 3;

  private static final Pattern NAME =
      Pattern.compile("step-([0-9]{1,18})\\.(checkpoint|[0-9a-f]+\\.part)");

  /**
   * What a search has found.
   *
   * @param loadedStep that of the checkpoint which was loaded, or -1
   * @param damagedStep that of the newest one which was passed over, or -1
   */
  public record Found(long loadedStep, long damagedStep) {}

  private record Entry(Path path, long step, boolean isDraft) {}

  private final Path folder;

  CheckpointFolder(Path folder) {
    this.folder = folder;
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UccException("checkpoints: cannot make the folder " + folder + ": " + e, e);
    }
    if (!Files.isWritable(folder)) {
      throw new UccException("checkpoints: cannot write to the folder " + folder);
    }
  }

  private Path file(long step) {
    return folder.resolve(name(step) + ".checkpoint");
  }

  private static String name(long step) {
    return String.format(Locale.ROOT, "step-%010d", step);
  }

  /** Returns the checkpoints and drafts, newest first. */
  private List<Entry> list() throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> paths = Files.list(folder)) {
      for (Path path : paths.toList()) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        if (name.matches()) {
          entries.add(
              new Entry(path, Long.parseLong(name.group(1)), name.group(2).endsWith("part")));
        }
      }
    }
    entries.sort(Comparator.comparingLong(Entry::step).reversed());
    return entries;
  }

  /** Loads the newest sound checkpoint beyond a step, and warns of each newer one. */
  Found load(long beyondStep, StateCallbacks.Loader loader) {
    long damagedStep = -1;
    try {
      for (Entry entry : list()) {
        if (entry.isDraft() || entry.step() <= beyondStep) {
          continue;
        }
        try (FileChannel file = FileChannel.open(entry.path())) {
          load(entry, CheckpointFile.verify(entry.path(), file, entry.step()), loader);
          return new Found(entry.step(), damagedStep);
        } catch (IOException e) {
          if (e instanceof NoSuchFileException && !Files.isSymbolicLink(entry.path())) {
            return load(beyondStep, loader); // Newer ones have replaced it meanwhile.
          }
          String why = e.getClass().equals(IOException.class) ? e.getMessage() : e.toString();
          MemberLog.warn("passing over the checkpoint " + entry.path() + ": " + why);
          damagedStep = Math.max(damagedStep, entry.step());
        }
      }
    } catch (IOException e) {
      throw new UccException("checkpoints: cannot read the folder " + folder + ": " + e, e);
    }
    return new Found(-1, damagedStep);
  }

  private static void load(Entry entry, InputStream state, StateCallbacks.Loader loader) {
    try {
      loader.load(state);
    } catch (IOException | RuntimeException e) {
      throw new UccException("the load callback failed on " + entry.path() + ": " + e, e);
    }
  }

  /** Begins the checkpoint of a version, unless another member has. */
  CheckpointFile.@Nullable Draft begin(StateVersion version) throws IOException {
    if (CheckpointFile.holds(file(version.step()), version)) {
      return null;
    }
    String name = name(version.step()) + "." + Long.toHexString(version.origin()) + ".part";
    try {
      return new CheckpointFile.Draft(folder.resolve(name));
    } catch (FileAlreadyExistsException _) {
      return null;
    }
  }

  /** Gives a synced draft its name. Only then does it remove old checkpoints and dead drafts. */
  void publish(CheckpointFile.Draft draft, long step) throws IOException {
    DurableFiles.rename(draft.path(), file(step));
    int kept = 0;
    for (Entry entry : list()) {
      if (entry.step() <= step && !entry.isDraft()) {
        kept++;
      }
      // Another member may still be syncing a draft that is only a little older.
      if (entry.isDraft() ? kept >= KEPT : kept > KEPT) {
        Files.deleteIfExists(entry.path());
      }
    }
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
