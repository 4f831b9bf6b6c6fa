package dev.ucc.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Seeded properties of the decoders of states and spans. */
class DecodersTest {
  private static String text(String any) {
    return new String(any.getBytes(UTF_8), UTF_8);
  }

  private static RankState state(String text, int small, long large) {
    return new RankState(
        small,
        text,
        "c",
        "h",
        large,
        new RankState.Totals(1, 2, 3, 4, large),
        Map.of(small, large),
        Map.of(large, 6L),
        List.of(new Wait(text, "n", large, 7, small, true, 8)),
        List.of(new ThreadStack(text, false, List.of(text, ""))));
  }

  private static SpanBatch batch(String text, int small, long large) {
    var label = new Span.Label(Span.Kind.MESSAGE, text, "t", large, small);
    Span other = Span.of(new Span.Label(Span.Kind.GC, "g"), 5, large);
    Span span = new Span(label, 1, 2, large, 3, small);
    return new SpanBatch(
        new SpanBatch.Source(small, text, "c", large, true),
        large,
        4,
        List.of(other),
        List.of(span, other, span));
  }

  @Property(seed = "1", tries = 200)
  void valuesSurviveTheWire(@ForAll String any, @ForAll int small, @ForAll long large) {
    RankState state = state(text(any), small, large);
    SpanBatch batch = batch(text(any), small, large);
    assertEquals(state, RankState.decode(state.encode()));
    assertEquals(batch, SpanBatch.decode(batch.encode()));
  }

  @Property(seed = "2", tries = 20)
  void damageIsReadOrRefused(@ForAll int damage) {
    damage(state("x", 1, 2).encode(), damage, RankState::decode);
    damage(batch("x", 1, 2).encode(), damage, SpanBatch::decode);
  }

  private static void damage(byte[] bytes, int damage, Consumer<byte[]> decoder) {
    for (int at = 0; at + Integer.BYTES <= bytes.length; at++) {
      byte[] cut = Arrays.copyOf(bytes, at);
      assertThrows(IllegalArgumentException.class, () -> decoder.accept(cut));
      for (int value : new int[] {damage, -1, Integer.MAX_VALUE}) {
        byte[] damaged = bytes.clone();
        ByteBuffer.wrap(damaged).putInt(at, value);
        try {
          decoder.accept(damaged);
        } catch (IllegalArgumentException _) {
          // Any other exception fails the test.
        }
      }
    }
  }
}
