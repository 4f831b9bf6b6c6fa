package dev.ucc.core.selection;

import static dev.ucc.core.selection.TuneParserTest.parse;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Spells random tokens in random ways, and compares their meaning with a plain model's. */
class TunePropertiesTest {
  private static final long INF = Long.MAX_VALUE;
  private static final Map<String, List<String>> ALGORITHMS =
      Map.of(
          "allreduce", List.of("recursive_doubling", "ring", "chain"),
          "broadcast", List.of("tree", "chain"),
          "alltoall", List.of("pairwise"),
          "scan", List.of());
  private static final List<String> KINDS = List.of("allreduce", "broadcast", "alltoall", "scan");

  record Span(long from, long to) {}

  /** An empty list, a score of -1 and an empty algorithm are fields that are left out. */
  record Token(
      List<String> kinds,
      List<Span> sizes,
      List<String> memory,
      List<Span> teams,
      int score,
      String algorithm) {
    boolean matches(String kind, String memoryType, long team, long bytes) {
      return (kinds.isEmpty() || kinds.contains(kind))
          && (memory.isEmpty() || memory.contains(memoryType))
          && within(teams, team)
          && within(sizes, bytes);
    }

    int algorithmFor(String kind) {
      List<String> names = ALGORITHMS.get(kind);
      int index = algorithm.matches("\\d") ? Integer.parseInt(algorithm) : names.indexOf(algorithm);
      return index < names.size() ? index : -1;
    }

    boolean isValid() {
      return algorithm.isEmpty()
          ? score >= 0
          : (kinds.isEmpty() ? KINDS : kinds).stream().anyMatch(kind -> algorithmFor(kind) >= 0);
    }

    private static boolean within(List<Span> spans, long number) {
      return spans.isEmpty()
          || spans.stream().anyMatch(span -> span.from <= number && number <= span.to);
    }
  }

  @Provide
  Arbitrary<List<Token>> tokens() {
    return Combinators.combine(
            Arbitraries.of(KINDS).list().ofMaxSize(2),
            spans(Arbitraries.of(0L, 100L, 4096L, 4097L, 1L << 20, INF)),
            Arbitraries.of("host", "cuda").list().ofMaxSize(2),
            spans(Arbitraries.of(1L, 2L, 4L, 8L, INF)),
            Arbitraries.of(-1, 0, 10, 77, Integer.MAX_VALUE),
            Arbitraries.of("", "", "0", "1", "2", "ring", "chain", "tree"))
        .as(Token::new)
        .filter(Token::isValid)
        .list()
        .ofMaxSize(5);
  }

  private static Arbitrary<List<Span>> spans(Arbitrary<Long> ends) {
    return Combinators.combine(ends.filter(end -> end != INF), ends)
        .as((a, b) -> new Span(Math.min(a, b), Math.max(a, b)))
        .list()
        .ofMaxSize(2);
  }

  @Property(seed = "1", tries = 300)
  void aValueAndItsCanonicalTextMeanWhatTheModelSays(
      @ForAll("tokens") List<Token> tokens, @ForAll Random random) {
    Tune tune = parse(spell(tokens, random));
    Tune reread = parse(tune.toString());
    for (String name : KINDS) {
      CollectiveKind kind = CollectiveKind.named(name).orElseThrow();
      for (MemoryType memory : MemoryType.all()) {
        for (long team : new long[] {1, 2, 3, 4, 5, 8, 9}) {
          for (long bytes :
              new long[] {
                0, 1, 99, 100, 101, 4095, 4096, 4097, 4098, 1 << 20, (1 << 20) + 1, INF
              }) {
            Tune.Verdict expected = model(tokens, name, memory.name(), team, bytes);
            assertEquals(expected, tune.at(kind, memory, team, bytes));
            // The canonical text names no algorithm where the transport is disabled.
            assertEquals(
                expected.score() == 0 ? new Tune.Verdict(0, -1) : expected,
                reread.at(kind, memory, team, bytes));
          }
        }
      }
    }
  }

  @Property(seed = "2", tries = 200)
  void equalMeaningsHaveEqualText(
      @ForAll("tokens") List<Token> tokens,
      @ForAll("tokens") List<Token> overridden,
      @ForAll Random random) {
    String canonical = parse(spell(tokens, random)).toString();
    String scoresOnly =
        spell(overridden.stream().filter(token -> token.algorithm.isEmpty()).toList(), random);
    assertEquals(
        canonical,
        parse(scoresOnly + "#10#" + spell(tokens, random) + "#" + spell(tokens, random))
            .toString());
    assertEquals(canonical, parse(canonical).toString());
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            "#",
            ":",
            ",",
            "-",
            "@",
            "[",
            "]",
            " ",
            ".",
            "0",
            "4",
            "k",
            "inf",
            "bcast",
            "host",
            "9999999999")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "3", tries = 3000)
  void anyOtherTextIsReadOrRefusedWithItsToken(@ForAll("noise") String text) {
    String canonical;
    try {
      canonical = parse(text).toString();
    } catch (IllegalArgumentException e) {
      assertTrue(e.getMessage().startsWith("in \""), e.getMessage());
      return;
    }
    assertEquals(canonical, parse(canonical).toString());
  }

  private static Tune.Verdict model(
      List<Token> tokens, String kind, String memory, long team, long bytes) {
    List<Token> latestFirst =
        tokens.reversed().stream()
            .filter(token -> token.matches(kind, memory, team, bytes))
            .toList();
    return new Tune.Verdict(
        latestFirst.stream()
            .mapToInt(Token::score)
            .filter(score -> score >= 0)
            .findFirst()
            .orElse(10),
        latestFirst.stream()
            .mapToInt(token -> token.algorithmFor(kind))
            .filter(index -> index >= 0)
            .findFirst()
            .orElse(-1));
  }

  private static String spell(List<Token> tokens, Random random) {
    return tokens.stream().map(token -> spell(token, random)).collect(joining("#"));
  }

  private static String spell(Token token, Random random) {
    List<String> fields = new ArrayList<>();
    fields.add(
        String.join(",", token.kinds)
            .replace("broadcast", random.nextBoolean() ? "bcast" : "broadcast"));
    fields.add(
        String.join(",", token.memory).replace("host", random.nextBoolean() ? "cpu" : "host"));
    fields.add(
        spell(token.sizes, n -> n % 1024 == 0 && random.nextBoolean() ? n / 1024 + "k" : n + ""));
    fields.add(token.teams.isEmpty() ? "" : "[" + spell(token.teams, Long::toString) + "]");
    fields.add(token.score < 0 ? "" : token.score == Integer.MAX_VALUE ? "inf" : token.score + "");
    fields.add(token.algorithm.isEmpty() ? "" : "@" + token.algorithm);
    fields.removeIf(String::isEmpty);
    Collections.shuffle(fields, random);
    String text = String.join(random.nextBoolean() ? ":" : " : ", fields);
    return random.nextBoolean() ? text : text.toUpperCase(Locale.ROOT);
  }

  private static String spell(List<Span> spans, LongFunction<String> number) {
    return spans.stream()
        .map(
            span ->
                number.apply(span.from) + "-" + (span.to == INF ? "inf" : number.apply(span.to)))
        .collect(joining(","));
  }
}
