package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import dev.ucc.config.TransportFilter;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Setting;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The transports of one context, with their algorithms and all settings. It is immutable, so any
 * thread may use it.
 */
public final class Catalog {
  private final List<Transport> found;
  private final Map<String, Candidate> candidates = new LinkedHashMap<>();
  private final Setting<AllowedTransports> allowedNames;
  private final Reach reach;
  private final List<Transport> enabled;
  private final Configuration configuration;

  /**
   * Finds the transports, and reads and checks the settings.
   *
   * @param sources where the settings are given
   * @param extra providers given in code, which join or replace those that are found
   * @param shared the core's algorithms over links
   * @param hierarchical the core's algorithms for teams on several hosts
   * @throws dev.ucc.ConfigException if a provider or a setting is bad
   */
  public static Catalog load(
      Sources sources,
      List<Transport> extra,
      List<? extends TlAlgorithm> shared,
      List<? extends TlAlgorithm> hierarchical) {
    List<Transport> discovered = Providers.discover();
    List<Transport> known = new ArrayList<>(discovered);
    known.addAll(extra);
    ShadedJar.check(known);
    List<Transport> found = Providers.merge(discovered, extra);
    return new Catalog(sources, found, shared, hierarchical);
  }

  Catalog(
      Sources sources,
      List<Transport> found,
      List<? extends TlAlgorithm> shared,
      List<? extends TlAlgorithm> hierarchical) {
    this.found = found;
    Map<String, List<Setting<?>>> settings = new LinkedHashMap<>();
    for (Transport transport : found) {
      Candidate candidate = Candidate.of(transport, shared);
      candidates.put(candidate.name(), candidate);
      List<Setting<?>> own =
          new ArrayList<>(List.of(candidate.tune(), Candidate.lazyInit(transport)));
      own.addAll(transport.settings());
      settings.put(candidate.name(), own);
    }
    List<String> known = List.copyOf(candidates.keySet());
    allowedNames = allowedNames(found);
    Candidate hier = Candidate.hier(hierarchical, shared);
    candidates.put(hier.name(), hier);

    List<Setting<?>> declared = new ArrayList<>(CoreSettings.ALL);
    declared.add(allowedNames);
    for (List<Setting<?>> own : settings.values()) {
      declared.addAll(own);
    }
    declared.add(hier.tune());
    Configuration all = Configuration.load(sources, declared);

    List<String> names = all.get(allowedNames).names();
    reach = new Reach(found, all.get(allowedNames), all.get(CoreSettings.ENCRYPT));
    all.checkSections(CoreSettings.TLS, filter -> checkNarrows(filter, known, names));
    List<Transport> allowed = new ArrayList<>();
    List<Setting<?>> unused = new ArrayList<>();
    for (Transport transport : found) {
      if (names.contains(transport.name())) {
        allowed.add(transport);
      } else {
        unused.addAll(settings.getOrDefault(transport.name(), List.of()));
      }
    }
    enabled = List.copyOf(allowed);
    configuration = all.withUnused(unused);
  }

  private static Setting<AllowedTransports> allowedNames(List<Transport> found) {
    Setting<TransportFilter> tls = CoreSettings.TLS;
    return Setting.of(
            tls.name(),
            tls.defaultText(),
            tls.help(),
            text -> AllowedTransports.of(tls.parse(text), found))
        .agreed();
  }

  /** Only the enabled transports get a context, so no team can have another. */
  private static void checkNarrows(
      TransportFilter filter, List<String> known, List<String> enabledNames) {
    if (!filter.negated() && !enabledNames.containsAll(filter.apply(known))) {
      throw new IllegalArgumentException(
          "a section can only choose among the transports allowed above it: "
              + String.join(", ", enabledNames));
    }
  }

  List<Candidate> candidates() {
    return List.copyOf(candidates.values());
  }

  /** Returns the settings, with no section applied. */
  public Configuration configuration() {
    return configuration;
  }

  /** Returns every transport, allowed or not: best default score first, ties by name. */
  public List<Transport> found() {
    return found;
  }

  /**
   * Returns the transports that {@code UCC_TLS} allows, in the same order. Those that are
   * unavailable here are among them, since the ranks must first agree on that.
   */
  public List<Transport> enabled() {
    return enabled;
  }

  /** Returns which ranks the settings let each transport join. */
  public Reach reach() {
    return reach;
  }

  /** Returns why this process does without a transport that is enabled. */
  public Optional<String> unavailableReason(Transport transport) {
    Optional<String> unwanted = reach.obstacleHere(transport);
    return unwanted.isPresent() ? unwanted : transport.unavailableReason(configuration);
  }

  /**
   * Returns by name why a transport is excluded, or unavailable in this process. Other ranks may
   * differ, so this is for {@code ucc info} and not for a job's selection.
   */
  public Map<String, String> unusableHere() {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (Transport transport : found) {
      Optional<String> reason =
          enabled.contains(transport)
              ? unavailableReason(transport)
              : Optional.of(Selector.EXCLUDED);
      reason.ifPresent(why -> reasons.put(transport.name(), why));
    }
    return reasons;
  }

  /**
   * Returns where this process may listen: as the first transport with a policy says, even one that
   * {@code UCC_TLS} leaves out, since a firewall is no less there.
   */
  public ListenPolicy listenPolicy() {
    for (Transport transport : found) {
      Optional<ListenPolicy> policy = transport.listenPolicy(configuration);
      if (policy.isPresent()) {
        return policy.get();
      }
    }
    return ListenPolicy.ANY;
  }

  /**
   * Returns the names of the algorithms that {@code @0}, {@code @1} and so on stand for.
   *
   * @param transport a transport's name, or {@code hier}
   */
  public List<String> algorithms(String transport, CollectiveKind kind) {
    Candidate candidate = candidates.get(transport);
    if (candidate == null) {
      throw new IllegalArgumentException(
          "there is no transport \""
              + transport
              + "\"; the known ones are "
              + String.join(", ", candidates.keySet()));
    }
    return candidate.algorithms().names(kind);
  }

  /**
   * Returns the selector for teams of a shape.
   *
   * @param ranksPerHost the most on any host
   */
  public Selector selector(int teamSize, int ranksPerHost, int hosts) {
    Configuration team = configuration.forTeam(teamSize, ranksPerHost, hosts);
    List<String> allowed = new ArrayList<>(team.get(allowedNames).names());
    allowed.retainAll(configuration.get(allowedNames).names());
    return new Selector(candidates.values(), allowed, reach, team, teamSize, ranksPerHost, hosts);
  }
}
