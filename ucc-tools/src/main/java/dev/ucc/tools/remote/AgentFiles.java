package dev.ucc.tools.remote;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What {@code agent.sh} needs to start an agent.
 *
 * @param agentClassPath UCC's own jars
 * @param others the job's files
 * @param javaHome the JDK that the user named for the ranks, or an empty text
 * @param folderRequired whether a host without the folder fails, or uses its home
 */
public record AgentFiles(
    String agentClass,
    List<ShippedFile> agentClassPath,
    List<ShippedFile> others,
    String javaHome,
    Path folder,
    boolean folderRequired) {

  ShippedFile parcel(String name) throws IOException {
    return parcels()
        .filter(parcel -> parcel.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IOException("it asked for the unknown file " + name));
  }

  /** Returns the assignments that the script starts with. */
  String variables() {
    Map<String, String> values =
        Map.of(
            "mark", Ssh.MARK,
            "agent", agentClass,
            "jars", agentClassPath.stream().map(ShippedFile::name).collect(joining(" ")),
            "files", parcels().map(p -> p.name() + ":" + p.sizeBytes()).collect(joining(" ")),
            "named_jdk", javaHome,
            "launchers_jdk", System.getProperty("java.home"),
            "folder", folder.toString(),
            "folder_required", Boolean.toString(folderRequired));
    return values.entrySet().stream()
        .map(each -> "ucc_" + each.getKey() + "=" + ShellWords.quote(each.getValue()) + "\n")
        .collect(joining());
  }

  private Stream<ShippedFile> parcels() {
    return Stream.concat(agentClassPath.stream(), others.stream());
  }
}
