package dev.ucc.bootstrap.launcher;

import dev.ucc.ConfigException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.config.CoreSettings;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Which launcher started this process, and as which rank. Where several have left variables, the
 * innermost is the one whose variables have come through the fewest ancestors. Use it on one
 * thread.
 */
public final class LauncherDetection {
  private static final int MAX_SIZE = (1 << 24) - 1;

  final Settings settings;
  final ProcessEnvironment around;
  final @Nullable LauncherKind launcher;
  private final int rank;
  private final int size;

  /** Looks at this process, and throws a {@link ConfigException} for bad or half-set variables. */
  public LauncherDetection(Settings settings) {
    this(settings, new ProcessEnvironment(System.getenv(), null));
  }

  LauncherDetection(Settings settings, ProcessEnvironment around) {
    this.settings = settings;
    this.around = around;
    LauncherVariables claim =
        choose(
            LauncherVariables.all(
                around, settings.get(CoreSettings.RANK), settings.get(CoreSettings.WORLD_SIZE)));
    launcher = claim == null ? null : claim.launcher();
    size = claim == null ? 1 : Rendezvous.number(claim.sizeName(), claim.size(), 1, MAX_SIZE);
    rank = claim == null ? 0 : Rendezvous.number(claim.rankName(), claim.rank(), 0, size - 1);
  }

  private @Nullable LauncherVariables choose(List<LauncherVariables> claims) {
    LauncherVariables best = null;
    for (LauncherVariables claim : claims) {
      if (claim.isWhole() && (best == null || distance(claim) < distance(best))) {
        best = claim;
      }
    }
    // Kubernetes comes last, and its advice is the better one.
    for (LauncherVariables claim : claims.reversed()) {
      if (!claim.isWhole() && (best == null || overrides(claim, best))) {
        throw claim.halfSet();
      }
    }
    return best;
  }

  /** Stray variables do no harm within a real job, but ours are never stray. */
  private boolean overrides(LauncherVariables half, LauncherVariables whole) {
    return (half.launcher() == LauncherKind.UCC
            || (whole.launcher() != LauncherKind.UCC && whole.size().equals("1")))
        && distance(half) < distance(whole);
  }

  /**
   * Orders claims from the inside out. Among variables of one age, those that the user has set by
   * hand come first, and then those of the launcher whose own program set them.
   */
  private int distance(LauncherVariables claim) {
    LauncherKind of = claim.launcher();
    if (of == LauncherKind.UCC
        && !(isInherited(CoreSettings.RANK) && isInherited(CoreSettings.WORLD_SIZE))) {
      return -1;
    }
    int age = around.age(of.variables);
    if (of == LauncherKind.UCC && !around.has(CoreSettings.LAUNCHER.name())) {
      return 3 * age;
    }
    return 3 * age + (around.nearest(of) == age ? 1 : 2);
  }

  private boolean isInherited(Setting<String> setting) {
    return settings.get(setting).equals(around.get(setting.name()));
  }

  /** Throws if this process has its rank from an ancestor that is that rank itself. */
  public void checkNotChildOfRank() {
    if (launcher == null
        || size == 1
        || !isInherited(CoreSettings.RANK)
        || !isInherited(CoreSettings.RENDEZVOUS)) {
      return;
    }
    List<String> variables = new ArrayList<>(launcher.variables);
    variables.addAll(List.of(CoreSettings.RENDEZVOUS.name(), CoreSettings.SECRET.name()));
    OptionalLong parent = Ancestor.withOpenContext(System.getenv(), variables);
    if (parent.isPresent()) {
      throw new ConfigException(
          "init: this process has inherited the variables of %s, but it was started by that rank (pid %d). To run it alone, give it UCC_RANK=0 and UCC_WORLD_SIZE=1"
              .formatted(this, parent.getAsLong()));
    }
  }

  /** Returns whether a launcher, or the user, has given this process a rank. */
  public boolean isLaunched() {
    // Another launcher's job of one is just a way to start a process.
    return launcher == LauncherKind.UCC || size > 1;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  /** Returns whether uccrun started this rank, and holds the job's store. */
  public boolean isUccrun() {
    return launcher == LauncherKind.UCC
        && !settings.get(CoreSettings.LAUNCHER).isEmpty()
        && (isInherited(CoreSettings.RENDEZVOUS) || !isInherited(CoreSettings.LAUNCHER));
  }

  /** Returns {@code UCC_RENDEZVOUS}, unless it is that of an uccrun further out. */
  String rendezvous() {
    String marker = CoreSettings.LAUNCHER.name();
    boolean outer =
        launcher != LauncherKind.UCC
            && around.has(marker)
            && isInherited(CoreSettings.RENDEZVOUS)
            && around.age(List.of(CoreSettings.RENDEZVOUS.name())) >= around.age(List.of(marker));
    return outer ? "" : settings.get(CoreSettings.RENDEZVOUS);
  }

  /** Returns the secret from {@code UCC_SECRET} or else {@code UCC_SECRET_FILE}, or nothing. */
  public String secret() {
    String secret = settings.get(CoreSettings.SECRET);
    String file = settings.get(CoreSettings.SECRET_FILE);
    if (!secret.isEmpty() || file.isEmpty()) {
      return secret;
    }
    try {
      secret = Files.readString(Path.of(file)).strip();
    } catch (IOException e) {
      throw new ConfigException("UCC_SECRET_FILE cannot be read as text: " + e, e);
    }
    if (secret.isEmpty()) {
      throw new ConfigException("UCC_SECRET_FILE names " + file + ", which is empty");
    }
    return secret;
  }

  /** Returns words such as {@code rank 1 of 4, from Slurm}. */
  @Override
  public String toString() {
    return launcher == null
        ? "no launcher"
        : "rank " + rank + " of " + size + ", from " + (isUccrun() ? "uccrun" : launcher);
  }
}
