package dev.ucc.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The value of {@code UCC_TLS}: the transports that are named, or all but those. */
public record TransportFilter(boolean negated, List<String> names) {
  /** The transports of the native UCC library, which reads the same variable. */
  private static final List<String> NATIVE =
      List.of("cuda", "mlx5", "nccl", "rccl", "self", "sharp", "ucp");

  static TransportFilter parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    boolean negated = plain.startsWith("^");
    List<String> names = Words.split(plain.substring(negated ? 1 : 0), ", \t");
    if (!negated && names.equals(List.of("all"))) {
      return new TransportFilter(true, List.of());
    }
    if (names.isEmpty() || names.contains("all") || plain.lastIndexOf('^') > 0) {
      throw new IllegalArgumentException(
          "expected all, a list such as shm,tcp, or one ^ before a list of those to leave out");
    }
    return new TransportFilter(negated, List.copyOf(names));
  }

  /**
   * Returns those of the known names that are allowed, in their order.
   *
   * @throws IllegalArgumentException if the filter has a name that is neither known nor the native
   *     UCC's, or allows none
   */
  public List<String> apply(List<String> known) {
    for (String name : names) {
      if (!known.contains(name)
          && !NATIVE.contains(name)
          && !(negated && (name.equals("shm") || name.equals("ucx")))) {
        throw new IllegalArgumentException(
            "there is no transport \""
                + name
                + "\"; "
                + (known.isEmpty()
                    ? "none was found on the module path or the class path (META-INF/services entries may have been lost in a shaded jar)"
                    : "the known ones are " + String.join(", ", known)));
      }
    }
    List<String> allowed = new ArrayList<>();
    for (String name : known) {
      if (names.contains(name) != negated) {
        allowed.add(name);
      }
    }
    if (allowed.isEmpty() && !names.isEmpty() && !(negated && known.isEmpty())) {
      throw new IllegalArgumentException(
          "it leaves no transport; the known ones are "
              + (known.isEmpty() ? "none" : String.join(", ", known)));
    }
    return allowed;
  }
}
