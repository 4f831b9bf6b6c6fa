package dev.ucc.tools.perf;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.ucc.config.Configuration;
import dev.ucc.config.Sources;
import dev.ucc.config.TextFile;
import dev.ucc.spi.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a file of settings: all lines of the one that the ranks read, and then a new section. */
public final class TunedFile {
  private static final String NOTE = "# Measured by ucc perf --tune";

  private final Path target;
  private final Optional<Path> base;
  private final List<String> baseLines;

  /**
   * Checks, before anything is measured, that the file can be written.
   *
   * @param base the file that the ranks read, which may be the target
   */
  public TunedFile(Path target, Optional<Path> base) throws IOException {
    // A link stays a link, and its file changes.
    this.target = Files.exists(target, NOFOLLOW_LINKS) ? target.toRealPath() : target;
    this.base = base;
    boolean exists = Files.exists(this.target);
    if (exists && !Files.isRegularFile(this.target)) {
      throw new IOException("it is not a plain file");
    } else if (!Files.isDirectory(folder())) {
      throw new IOException("there is no folder " + folder());
    } else if (!Files.isWritable(folder()) || (exists && !Files.isWritable(this.target))) {
      throw new IOException("it or its folder is read-only");
    }
    baseLines = readBase();
  }

  /**
   * Writes the file, and returns in words what was done.
   *
   * @param section the heading, and then its lines; none if nothing is to change
   */
  public List<String> write(List<String> section) throws IOException {
    boolean exists = Files.exists(target) && Files.size(target) > 0;
    boolean edits = exists && base.isPresent() && Files.isSameFile(base.get(), target);
    if (exists != edits || !readBase().equals(baseLines)) {
      throw new IOException("the settings changed while they were being measured");
    } else if (edits && section.size() == 1) {
      return List.of("nothing to change; " + target + " is as it was");
    }
    List<String> said = new ArrayList<>();
    List<String> lines = new ArrayList<>(baseLines);
    if (!lines.isEmpty()) {
      lines.add("");
    }
    if (section.size() == 1) {
      lines.add(NOTE + ": no clear gain for " + section.getFirst() + ".");
    } else {
      retireReplaced(section, lines, said);
      lines.add(NOTE + ". Its values include what the lines above give this shape.");
      lines.addAll(section);
    }
    if (edits) {
      said.add("kept the old file as " + backUp());
    } else if (base.isPresent()) {
      said.add("copied the settings of " + base.get());
    }
    replace(lines);
    said.add("wrote " + target + (section.size() == 1 ? ", with nothing to change" : ""));
    return said;
  }

  private List<String> readBase() throws IOException {
    return base.isEmpty() ? List.of() : TextFile.lines(base.get().toFile());
  }

  /** Comments out the same settings under the same heading, which would each draw a warning. */
  private void retireReplaced(List<String> section, List<String> lines, List<String> said) {
    if (base.isEmpty()) {
      return;
    }
    List<Setting<?>> settings = new ArrayList<>();
    for (String line : section.subList(1, section.size())) {
      if (!line.startsWith("#")) {
        settings.add(Setting.of(line.split(" ", 2)[0], "", "", text -> text));
      }
    }
    Map<String, String> named = Map.of("UCC_CONFIG_FILE", base.get().toAbsolutePath().toString());
    Pattern inSection = Pattern.compile(":([0-9]+) " + Pattern.quote(section.getFirst()) + "$");
    for (Configuration.Entry entry :
        Configuration.load(new Sources(named, Map.of(), Map.of()), settings).entries()) {
      Matcher place = inSection.matcher(entry.source());
      if (place.find()) {
        int index = Integer.parseInt(place.group(1)) - 1;
        lines.set(index, "# Carried on below: " + lines.get(index).strip());
        said.add("moved " + entry.name() + " from line " + (index + 1) + " into the new section");
      }
    }
  }

  private Path backUp() throws IOException {
    for (int number = 1; ; number++) {
      Path copy = target.resolveSibling(target.getFileName() + "." + number + ".bak");
      if (!Files.exists(copy, NOFOLLOW_LINKS)) {
        return Files.copy(target, copy, COPY_ATTRIBUTES);
      }
    }
  }

  /**
   * Puts the whole file in place at once. It may hold a secret, so it is as private as its source.
   */
  private void replace(List<String> lines) throws IOException {
    var usual = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-rw-rw-"));
    Path draft =
        base.isPresent()
            ? Files.createTempFile(folder(), ".ucc", ".tmp")
            : Files.createTempFile(folder(), ".ucc", ".tmp", usual);
    try {
      Files.write(draft, lines);
      if (base.isPresent()) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(base.get()));
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Path folder() {
    return Objects.requireNonNullElse(target.toAbsolutePath().getParent(), target);
  }
}
