import dev.ucc.Codec;
import dev.ucc.Context;
import dev.ucc.ObjectTeam;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Prints the ten commonest words in some text files, which only rank 0 needs to have.
 *
 * <pre>
 * bin/uccrun -n 4 examples/WordCount.java README.md CHANGELOG.md
 * </pre>
 */
public final class WordCount {
  private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");
  private static final int SHOWN = 10;

  private WordCount() {}

  public static void main(String[] files) {
    try (Context context = Ucc.init()) {
      Team world = context.world();
      ObjectTeam<String> texts = world.objects(Codec.strings());
      ObjectTeam<Map<String, Long>> counts = world.objects(Codec.serialized(Map.class));

      // Each rank counts some lines, in a map for each rank: the one that a word's hash names.
      String lines = texts.scatter(world.rank() == 0 ? deal(files, world.size()) : null, 0);
      List<Map<String, Long>> outgoing = new ArrayList<>();
      for (int rank = 0; rank < world.size(); rank++) {
        outgoing.add(new HashMap<>());
      }
      WORD.matcher(Normalizer.normalize(lines, Normalizer.Form.NFC).toLowerCase(Locale.ROOT))
          .results()
          .map(match -> match.group())
          .forEach(
              word ->
                  outgoing
                      .get(Math.floorMod(word.hashCode(), world.size()))
                      .merge(word, 1L, Long::sum));

      // Then it has all counts of its own words, and rank 0 needs only its commonest.
      Map<String, Long> own = new HashMap<>();
      commonest(counts.alltoall(outgoing))
          .forEach(entry -> own.put(entry.getKey(), entry.getValue()));
      for (Map.Entry<String, Long> entry : commonest(counts.gather(own, 0))) {
        System.out.println(entry.getValue() + " " + entry.getKey());
      }
    }
  }

  private static List<Map.Entry<String, Long>> commonest(List<Map<String, Long>> parts) {
    Map<String, Long> sums = new HashMap<>();
    parts.forEach(part -> part.forEach((word, count) -> sums.merge(word, count, Long::sum)));
    return sums.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(SHOWN)
        .toList();
  }

  /** Deals the files' lines out to the ranks. */
  private static List<String> deal(String[] files, int ranks) {
    if (files.length == 0) {
      fail("name one or more text files");
    }
    List<StringBuilder> parts = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      parts.add(new StringBuilder());
    }
    int next = 0;
    for (String file : files) {
      try {
        for (String line : Files.readAllLines(Path.of(file))) {
          parts.get(next++ % ranks).append(line).append('\n');
        }
      } catch (CharacterCodingException e) {
        fail(file + " is not UTF-8; save it as UTF-8");
      } catch (IOException e) {
        fail("cannot read " + file + ": " + e);
      }
    }
    return parts.stream().map(StringBuilder::toString).toList();
  }

  private static void fail(String problem) {
    System.err.println("WordCount: " + problem);
    System.exit(2);
  }
}
