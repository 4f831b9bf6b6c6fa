package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Range;
import dev.ucc.config.Words;
import dev.ucc.spi.Setting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads UCC's grammar for {@code TUNE}: tokens joined by {@code #}, and in each token fields joined
 * by {@code :}, which are optional, in any order, and told apart by their form.
 */
final class TuneParser {
  private enum Field {
    COLLECTIVES,
    SIZES,
    MEMORY_TYPES,
    TEAM_SIZES,
    SCORE,
    ALGORITHM
  }

  private static final Setting<Long> SIZE = Setting.ofBytes("size", "0", "", 0, Long.MAX_VALUE);

  /** UCC's other memory types. A token may name them, and they match no buffer. */
  private static final List<String> FOREIGN_MEMORY =
      List.of("cuda_managed", "cudamanaged", "rocm", "rocm_managed", "rocmmanaged");

  private TuneParser() {}

  /** Reads a value, or throws an {@link IllegalArgumentException} that says what is valid. */
  static List<Tune.Token> parse(String text, AlgorithmList algorithms) {
    List<Tune.Token> tokens = new ArrayList<>();
    for (String token : Words.split(text, "#")) {
      try {
        tokens.add(token(token.toLowerCase(Locale.ROOT), algorithms));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("in \"" + token + "\", " + e.getMessage(), e);
      }
    }
    return tokens;
  }

  private static Tune.Token token(String text, AlgorithmList algorithms) {
    Map<Field, String> fields = new EnumMap<>(Field.class);
    for (String field : Words.split(text, ":")) {
      String other = fields.put(classify(field), field);
      if (other != null) {
        throw new IllegalArgumentException(
            "\""
                + other
                + "\" and \""
                + field
                + "\" are the same kind of field; join a list with commas, and tokens with #");
      }
    }
    List<CollectiveKind> kinds = kinds(fields.get(Field.COLLECTIVES));
    Tune.Token token =
        new Tune.Token(
            kinds,
            sizes(fields.get(Field.SIZES)),
            memoryTypes(fields.get(Field.MEMORY_TYPES)),
            teamSizes(fields.get(Field.TEAM_SIZES)),
            score(fields.get(Field.SCORE)),
            algorithm(fields.get(Field.ALGORITHM), kinds, algorithms));
    if (!fields.containsKey(Field.SCORE) && !fields.containsKey(Field.ALGORITHM)) {
      throw new IllegalArgumentException(
          "a score (0 to inf) or an algorithm (@name or @number) is needed");
    }
    return token;
  }

  private static Field classify(String field) {
    char first = field.charAt(0);
    if (first == '@') {
      return Field.ALGORITHM;
    } else if (first == '[') {
      return Field.TEAM_SIZES;
    } else if (field.equals("inf") || Words.number(field.substring(first == '-' ? 1 : 0)) >= 0) {
      return Field.SCORE;
    } else if (Character.isDigit(first) || first == '-' || field.startsWith("inf-")) {
      return Field.SIZES;
    }
    String name = items(field).getFirst();
    if (FOREIGN_MEMORY.contains(name) || memoryType(name) != null) {
      return Field.MEMORY_TYPES;
    } else if (CollectiveKind.named(name).isPresent()) {
      return Field.COLLECTIVES;
    }
    throw new IllegalArgumentException(
        "\""
            + name
            + "\" is not a collective "
            + CollectiveKind.all()
            + ", a memory type "
            + MemoryType.all()
            + ", sizes such as 0-4k, team sizes such as [2-8], a score or an @algorithm");
  }

  private static List<CollectiveKind> kinds(@Nullable String field) {
    if (field == null) {
      return CollectiveKind.all();
    }
    List<CollectiveKind> kinds = new ArrayList<>();
    for (String name : items(field)) {
      kinds.add(
          CollectiveKind.named(name)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "\"" + name + "\" is not a collective " + CollectiveKind.all())));
    }
    return kinds;
  }

  private static List<MemoryType> memoryTypes(@Nullable String field) {
    if (field == null) {
      return MemoryType.all();
    }
    List<MemoryType> types = new ArrayList<>();
    for (String name : items(field)) {
      MemoryType type = memoryType(name);
      if (type != null) {
        types.add(type);
      } else if (!FOREIGN_MEMORY.contains(name)) {
        throw new IllegalArgumentException(
            "\"" + name + "\" is not a memory type " + MemoryType.all());
      }
    }
    return types;
  }

  private static @Nullable MemoryType memoryType(String name) {
    for (MemoryType type : MemoryType.all()) {
      if (type.name().equals(name)) {
        return type;
      }
    }
    return name.equals("cpu") ? MemoryType.HOST : null;
  }

  private static List<Range> sizes(@Nullable String field) {
    if (field == null) {
      return List.of(Range.ALL_BYTES);
    }
    List<Range> sizes = new ArrayList<>();
    for (String item : items(field)) {
      int dash = item.indexOf('-');
      if (dash < 0) {
        throw badSizes(item, null);
      }
      String end = item.substring(dash + 1).strip();
      Range range;
      try {
        range =
            new Range(
                SIZE.parse(item.substring(0, dash)),
                end.equals("inf") ? Range.INFINITY : SIZE.parse(end));
      } catch (IllegalArgumentException e) {
        throw badSizes(item, e);
      }
      if (range.first() > range.last()) {
        throw badSizes(item, null);
      }
      sizes.add(range);
    }
    return sizes;
  }

  private static IllegalArgumentException badSizes(String item, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        "\"" + item + "\" is not a rising range of bytes, such as 0-4k or 1m-inf", cause);
  }

  private static List<Range> teamSizes(@Nullable String field) {
    if (field == null) {
      return List.of(Range.ALL_COUNTS);
    }
    if (!field.endsWith("]")) {
      throw new IllegalArgumentException(
          "\"" + field + "\" does not end with ], as [2-8,16-inf] does");
    }
    List<Range> teamSizes = new ArrayList<>();
    for (String item : items(field.substring(1, field.length() - 1))) {
      teamSizes.add(Range.parseCounts(item));
    }
    return teamSizes;
  }

  private static int score(@Nullable String field) {
    if (field == null) {
      return Tune.UNSET;
    }
    long score = field.equals("inf") ? Tune.FORCED : Words.number(field);
    if (score < 0 || score > Tune.FORCED) {
      throw new IllegalArgumentException(
          "\"" + field + "\" is not a score from 0 to " + Tune.FORCED + ", or inf");
    }
    return (int) score;
  }

  private static Map<CollectiveKind, Integer> algorithm(
      @Nullable String field, List<CollectiveKind> kinds, AlgorithmList algorithms) {
    if (field == null) {
      return Map.of();
    }
    String name = field.substring(1).strip();
    long number = Words.number(name);
    Map<CollectiveKind, Integer> found = new HashMap<>();
    boolean isNative = false;
    for (CollectiveKind kind : kinds) {
      long index = number >= 0 ? number : algorithms.indexOf(kind, name);
      if (index < 0 || index >= algorithms.of(kind).size()) {
        String counterpart = NativeAlgorithms.counterpart(kind, name);
        isNative |= counterpart != null;
        index = counterpart == null ? -1 : algorithms.indexOf(kind, counterpart);
      }
      if (index >= 0) {
        found.put(kind, (int) index);
      }
    }
    if (found.isEmpty() && !isNative) {
      throw new IllegalArgumentException(
          "there is no algorithm " + field + "; " + offered(kinds, algorithms));
    }
    return found;
  }

  private static String offered(List<CollectiveKind> kinds, AlgorithmList algorithms) {
    StringJoiner offered =
        new StringJoiner("; ").setEmptyValue("the transport has none for these collectives");
    for (CollectiveKind kind : kinds) {
      List<String> names = algorithms.names(kind);
      StringJoiner list = new StringJoiner(", ", kind + " has ", "");
      for (int i = 0; i < names.size(); i++) {
        list.add("@" + names.get(i) + " (@" + i + ")");
      }
      if (!names.isEmpty()) {
        offered.add(list.toString());
      }
    }
    return offered.toString();
  }

  private static List<String> items(String list) {
    List<String> items = Words.split(list, ",");
    if (items.isEmpty()) {
      throw new IllegalArgumentException("a list is empty");
    }
    return items;
  }
}
