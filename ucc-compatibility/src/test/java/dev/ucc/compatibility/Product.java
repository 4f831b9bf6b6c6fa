package dev.ucc.compatibility;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.config.Sources;
import dev.ucc.core.selection.Catalog;
import dev.ucc.spi.Transport;
import dev.ucc.tools.Parsers;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lists what this checkout offers: artifacts, exported types, commands and settings. */
final class Product {
  private static final Path ROOT = Path.of("..");

  private Product() {}

  static Listing listing() throws IOException, ReflectiveOperationException {
    Listing listing = new Listing();
    for (String artifact : publishedArtifacts()) {
      addArtifact(artifact, listing);
    }
    Parsers.all().values().forEach(command -> addCommand(command.get(), listing));
    addSettings(listing);
    return listing;
  }

  /** Reads the settings in the given map and its file, whatever this process's environment says. */
  static Catalog catalog(Map<String, String> settings) {
    return Catalog.load(
        new Sources(settings, Map.of(), Map.of()),
        List.of(),
        Algorithms.SHARED,
        Algorithms.HIERARCHICAL);
  }

  private static List<String> publishedArtifacts() throws IOException {
    return Pattern.compile("<dependency>.*?<artifactId>(.*?)<", Pattern.DOTALL)
        .matcher(Files.readString(ROOT.resolve("ucc-bom/pom.xml")))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static void addArtifact(String artifact, Listing listing)
      throws IOException, ReflectiveOperationException {
    listing.add("artifacts", artifact);
    Path classes = ROOT.resolve(artifact).resolve("target/classes");
    Predicate<String> exported = addModule(artifact, classes.resolve("module-info.class"), listing);
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.toList()) {
        String path = classes.relativize(file).toString();
        if (path.endsWith(".class") && !path.endsWith("-info.class")) {
          String name = path.replaceAll("\\.class$", "").replace('/', '.');
          if (exported.test(name.substring(0, name.lastIndexOf('.')))) {
            Signatures.list(Class.forName(name, false, Product.class.getClassLoader()), listing);
          }
        }
      }
    }
  }

  /** Returns which packages anyone may use: all of them, in a jar with no descriptor. */
  private static Predicate<String> addModule(String artifact, Path descriptor, Listing listing)
      throws IOException {
    if (!Files.exists(descriptor)) {
      return _ -> true;
    }
    ModuleDescriptor module;
    try (InputStream in = Files.newInputStream(descriptor)) {
      module = ModuleDescriptor.read(in);
    }
    listing.add(artifact, "module " + module.name());
    for (ModuleDescriptor.Requires requires : module.requires()) {
      if (requires.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE)) {
        listing.add(artifact, "requires transitive " + requires.name());
      }
    }
    List<String> packages =
        module.exports().stream().filter(e -> !e.isQualified()).map(e -> e.source()).toList();
    packages.forEach(name -> listing.add(artifact, "exports " + name));
    return packages::contains;
  }

  private static void addCommand(CommandLine command, Listing listing) {
    CommandSpec spec = command.getCommandSpec();
    for (OptionSpec option : spec.options()) {
      for (String name : option.names()) {
        listing.add(spec.qualifiedName(), option.arity().min() == 0 ? name : name + " VALUE");
      }
    }
    command.getSubcommands().values().forEach(subcommand -> addCommand(subcommand, listing));
  }

  /** A file of settings may also name transports, collectives and algorithms. */
  private static void addSettings(Listing listing) {
    Catalog catalog = catalog(Map.of());
    catalog.configuration().entries().forEach(entry -> listing.add("settings", entry.name()));
    List<String> transports = new ArrayList<>(List.of("hier"));
    catalog.found().stream().map(Transport::name).forEach(transports::add);
    for (String transport : transports) {
      for (CollectiveKind kind : CollectiveKind.all()) {
        for (String algorithm : catalog.algorithms(transport, kind)) {
          listing.add("tuning of " + transport, kind + ":@" + algorithm);
        }
      }
    }
  }
}
