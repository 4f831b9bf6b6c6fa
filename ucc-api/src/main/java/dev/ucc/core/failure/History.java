package dev.ucc.core.failure;

import dev.ucc.digest.Digests;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one member's calls on a team, and remembers the last few. Call with the progress lock
 * held, except {@link #standing}: a rank that is busy under the lock must not look frozen.
 */
public final class History {
  /** Describes a call from words 1 and 2 of its signature. */
  public interface Describer {
    String describe(long word1, long word2);
  }

  /** More than a member can run ahead of a stalled one in shared memory. A power of two. */
  private static final int KEPT = 32;

  private final Describer describer;
  private final long[] words = new long[3 * KEPT];

  /** The descriptions of calls whose words do not tell all. */
  private final @Nullable String[] texts = new String[KEPT];

  private final AtomicLong published = new AtomicLong();
  private long started;
  private long completed;
  private long word0;
  private long met;
  private long metWord1;
  private long metWord2;

  public History(Describer describer) {
    this.describer = describer;
  }

  /**
   * Numbers the next call, and returns word 0 of its signature: the number in the lower half, and
   * in the upper a digest of this call and all before it.
   *
   * @param detail a hash of what the ranks must agree on beyond the two words
   * @param text a description that covers the detail, if there is any
   */
  public long start(long word1, long word2, long detail, @Nullable String text) {
    long digest = Digests.mix(Digests.mix(word0 ^ word1) + word2 + (detail << 32 | detail >>> 32));
    int slot = (int) ++started & (KEPT - 1);
    word0 = (digest & 0xFFFF_FFFF_0000_0000L) | (started & 0xFFFF_FFFFL);
    words[3 * slot] = word0;
    words[3 * slot + 1] = word1;
    words[3 * slot + 2] = word2;
    texts[slot] = text;
    published.setRelease(started); // Pairs with the first load in recent().
    VarHandle.storeStoreFence(); // The next call's words must not overtake it.
    return word0;
  }

  /** Counts the last started call as over, and takes whether it shows that all ranks made it. */
  public void complete(boolean metAll, long word1, long word2) {
    completed = started;
    if (metAll) {
      met = started;
      metWord1 = word1;
      metWord2 = word2;
    }
  }

  public long started() {
    return started;
  }

  public long completed() {
    return completed;
  }

  /** Returns the last call that every member is known to have made. */
  MemberPosition.@Nullable Entry lastMet() {
    return met == 0
        ? null
        : new MemberPosition.Entry(
            met, 0, metWord1, metWord2, describer.describe(metWord1, metWord2));
  }

  /** Returns where this member stands while the team is open. */
  public MemberPosition standing() {
    return new MemberPosition(recent(), false, 0, Map.of());
  }

  /** Returns the last few calls, oldest first. */
  public List<MemberPosition.Entry> recent() {
    long last;
    long first;
    long[] seenWords;
    @Nullable String[] seenTexts;
    do {
      last = published.get();
      seenWords = words.clone();
      seenTexts = texts.clone();
      VarHandle.acquireFence();
      // Meanwhile newer calls may have taken the oldest slots, one more than have been published.
      first = Math.max(1, published.get() + 2 - KEPT);
    } while (last > 0 && first > last);
    List<MemberPosition.Entry> entries = new ArrayList<>();
    for (long number = first; number <= last; number++) {
      int slot = (int) (number % KEPT);
      long word1 = seenWords[3 * slot + 1];
      long word2 = seenWords[3 * slot + 2];
      String text = seenTexts[slot];
      entries.add(
          new MemberPosition.Entry(
              number,
              seenWords[3 * slot],
              word1,
              word2,
              text == null ? describer.describe(word1, word2) : text));
    }
    return entries;
  }
}
