package dev.ucc.core.fault;

import dev.ucc.core.call.Arguments;
import dev.ucc.core.call.Signature;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one member's calls on a team, and remembers the last few. Call with the progress lock
 * held, except {@link #recent}: a rank that is busy under the lock must not look frozen.
 */
public final class History {
  /** More than a member can run ahead of a stalled one in shared memory. */
  private static final int KEPT = 32;

  private final long[] words = new long[3 * KEPT];

  /** The descriptions of calls whose words do not tell all. */
  private final @Nullable String[] texts = new String[KEPT];

  private final AtomicLong published = new AtomicLong();
  private long started;
  private long completed;
  private long word0;

  private long lastDetail;
  private long lastWord1;
  private long lastWord2;
  private @Nullable String lastText;

  private long met;
  private long metWord1;
  private long metWord2;

  /** Numbers the next call, and returns word 0 of its signature. */
  public long start(Arguments call) {
    int slot = (int) (++started % KEPT);
    word0 = Signature.next(word0, call.word1(), call.agreedCount(), call.detail());
    words[3 * slot] = word0;
    words[3 * slot + 1] = call.word1();
    words[3 * slot + 2] = call.agreedCount();
    texts[slot] = call.detail() == 0 ? null : textOf(call);
    published.setRelease(started); // Pairs with the first load in recent().
    VarHandle.storeStoreFence(); // The next call's words must not overtake it.
    return word0;
  }

  /** Describes a call, without allocating if it repeats the last that needed it. */
  private String textOf(Arguments call) {
    if (lastText == null
        || call.detail() != lastDetail
        || call.word1() != lastWord1
        || call.agreedCount() != lastWord2) {
      lastText = call.describe();
      lastDetail = call.detail();
      lastWord1 = call.word1();
      lastWord2 = call.agreedCount();
    }
    return lastText;
  }

  /** Counts the last started call as over. */
  public void complete(Arguments call, boolean succeeded) {
    completed = started;
    if (succeeded && call.meetsAll()) {
      met = started;
      metWord1 = call.word1();
      metWord2 = call.agreedCount();
    }
  }

  public long started() {
    return started;
  }

  public long completed() {
    return completed;
  }

  /** Returns the last call that every member is known to have made. */
  public Standing.@Nullable Entry lastMet() {
    return met == 0
        ? null
        : new Standing.Entry(met, 0, metWord1, metWord2, text(metWord1, metWord2));
  }

  /** Returns the last few calls, oldest first. */
  public List<Standing.Entry> recent() {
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
    List<Standing.Entry> entries = new ArrayList<>();
    for (long number = first; number <= last; number++) {
      int slot = (int) (number % KEPT);
      long word1 = seenWords[3 * slot + 1];
      long word2 = seenWords[3 * slot + 2];
      String text = seenTexts[slot];
      entries.add(
          new Standing.Entry(
              number, seenWords[3 * slot], word1, word2, text == null ? text(word1, word2) : text));
    }
    return entries;
  }

  /** Describes a call from its words alone. */
  public static String text(long word1, long word2) {
    return Signature.describe(word1, word2, "elements of a user's type", "a user's operator");
  }
}
