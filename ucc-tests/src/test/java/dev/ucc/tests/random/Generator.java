package dev.ucc.tests.random;

import dev.ucc.tests.random.CollectiveStep.Kind;
import dev.ucc.tests.random.TeamsStep.Division;
import dev.ucc.tests.random.TeamsStep.Group;
import dev.ucc.tests.random.TeamsStep.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a program's steps. */
final class Generator {
  private static final int KIB = 1024;
  private static final int STEPS = 40;
  private static final int MAX_DEPTH = 2;

  /**
   * Where steps run.
   *
   * @param hosts a letter for each member's host
   * @param depth how many steps enclose these
   * @param backlog whether an enclosing step has messages waiting on this team
   */
  private record Scope(String hosts, int depth, boolean backlog) {
    int size() {
      return hosts.length();
    }
  }

  private final SplittableRandom random;
  private int lastNumber;

  Generator(SplittableRandom random) {
    this.random = random;
  }

  static <T> T pick(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<Step> program(String hosts) {
    return steps(new Scope(hosts, 0, false), STEPS);
  }

  private List<Step> steps(Scope scope, int count) {
    return Stream.generate(() -> step(scope)).limit(count).toList();
  }

  private Step step(Scope scope) {
    lastNumber += CollectiveStep.MAX_RUNS;
    int number = lastNumber;
    int size = scope.size();
    return switch (random.nextInt(scope.depth < MAX_DEPTH ? 20 : 18)) {
      case 0, 1, 2 -> exchange(number, scope);
      case 3 -> backlog(number, scope);
      case 4, 5 -> new MessageSteps.Sequence(number, messages(number, size, random.nextInt(1, 7)));
      case 6 -> shift(number, size);
      case 7 -> new ConvenienceStep(number, random.nextInt(size), counts(Element.INT, size));
      case 18, 19 -> teams(number, scope);
      default -> collective(number, size);
    };
  }

  /** Returns a count that is small, near a power of two of bytes up to 1 MiB, or beyond that. */
  private int count(Element element) {
    int bytes =
        switch (random.nextInt(24)) {
          case 0, 1 -> 0;
          case 2, 3, 4, 5 -> 1 << random.nextInt(5, 16);
          case 6, 7, 8 -> 64 * KIB;
          case 9 -> KIB << random.nextInt(7, 11);
          case 10 -> random.nextInt(random.nextBoolean() ? 300 * KIB : 2500 * KIB);
          case 11, 12, 13, 14 -> random.nextInt(20 * KIB);
          default -> random.nextInt(200);
        };
    // At times a little less, for the limits that count a header too.
    int less = random.nextInt(4) == 0 ? random.nextInt(130) : 0;
    return Math.max(0, (bytes - less) / element.type.byteSize() + random.nextInt(-1, 2));
  }

  private List<Integer> counts(Element element, int size) {
    return Stream.generate(() -> count(element)).limit(size).toList();
  }

  private Element element() {
    return pick(random, List.of(Element.values()));
  }

  private Step collective(int number, int size) {
    Kind kind = pick(random, List.of(Kind.values()));
    Operator operator = pick(random, List.of(Operator.values()));
    Element element = pick(random, Stream.of(Element.values()).filter(operator::suits).toList());
    boolean variable = kind.hasBlocks() && random.nextBoolean();
    return new CollectiveStep(
        number,
        kind,
        element,
        operator,
        random.nextInt(size),
        variable ? counts(element, size) : Collections.nCopies(size, count(element)),
        variable,
        /* packed= */ !variable || random.nextBoolean(),
        /* allocates= */ random.nextInt(8) == 0,
        /* runs= */ random.nextInt(4) == 0 ? CollectiveStep.MAX_RUNS : 1);
  }

  private List<Message> messages(int number, int size, int count) {
    Element element = element();
    List<Message> messages = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      int from = random.nextInt(size);
      int to = random.nextInt(size);
      int tag = number * MessageSteps.TAGS + random.nextInt(3);
      boolean synchronous = random.nextInt(4) == 0;
      messages.add(new Message(number, index, from, to, tag, element, count(element), synchronous));
    }
    return messages;
  }

  private Step exchange(int number, Scope scope) {
    List<Message> messages = messages(number, scope.size(), random.nextInt(1, 16));
    return new MessageSteps.Exchange(number, messages, between(scope), anyTag(scope), false);
  }

  /** Many messages to one rank: tiny ones with blocking sends, or posted ones past the window. */
  private Step backlog(int number, Scope scope) {
    boolean blocking = scope.depth == 0 && random.nextBoolean();
    boolean large = !blocking && random.nextBoolean();
    Element element = element();
    int longest = (large ? 64 * KIB : 128) / element.type.byteSize();
    int tags = pick(random, List.of(1, 5, MessageSteps.TAGS - 1));
    int to = random.nextInt(scope.size());
    int usual = random.nextInt(scope.size());
    List<Message> messages = new ArrayList<>();
    for (int index = large ? random.nextInt(30, 60) : random.nextInt(50, 250); index > 0; index--) {
      int from = random.nextInt(4) == 0 ? random.nextInt(scope.size()) : usual;
      int tag = number * MessageSteps.TAGS + random.nextInt(tags);
      int count = random.nextInt(large ? longest / 2 : 0, longest + 1);
      messages.add(new Message(number, index, from, to, tag, element, count, false));
    }
    return new MessageSteps.Exchange(number, messages, between(scope), anyTag(scope), blocking);
  }

  private boolean anyTag(Scope scope) {
    return !scope.backlog && random.nextBoolean();
  }

  private List<Step> between(Scope scope) {
    int count = scope.depth < MAX_DEPTH ? random.nextInt(3) : 0;
    return steps(new Scope(scope.hosts, scope.depth + 1, true), count);
  }

  private Step shift(int number, int size) {
    Element element = element();
    int distance = random.nextInt(size);
    int tag = number * MessageSteps.TAGS;
    List<Message> messages = new ArrayList<>();
    for (int from = 0; from < size; from++) {
      int to = (from + distance) % size;
      messages.add(new Message(number, from, from, to, tag, element, count(element), false));
    }
    return new MessageSteps.Shift(number, messages);
  }

  private Step teams(int number, Scope scope) {
    int count = random.nextInt(1, 4);
    List<Division> divisions = Stream.generate(() -> division(scope)).limit(count).toList();
    Scope parent = new Scope(scope.hosts, scope.depth + 1, scope.backlog);
    return new TeamsStep(number, divisions, steps(parent, count == 1 ? 0 : random.nextInt(5)));
  }

  private Division division(Scope scope) {
    Method method = pick(random, List.of(Method.values()));
    List<Integer> ranks = new ArrayList<>(IntStream.range(0, scope.size()).boxed().toList());
    if (method == Method.SPLIT || method == Method.SUBTEAM) {
      Collections.shuffle(ranks, random);
    }
    List<List<Integer>> parts =
        switch (method) {
          case DUPLICATE -> List.of(ranks);
          case SUBTEAM -> List.of(ranks.subList(0, random.nextInt(ranks.size()) + 1));
          case SPLIT, SPLIT_BY_HOST ->
              List.copyOf(
                  ranks.stream()
                      .collect(
                          Collectors.groupingBy(
                              rank ->
                                  method == Method.SPLIT
                                      ? random.nextInt(2)
                                      : (int) scope.hosts.charAt(rank),
                              TreeMap::new,
                              Collectors.toList()))
                      .values());
        };
    List<Group> groups = new ArrayList<>();
    for (List<Integer> part : parts) {
      StringBuilder hosts = new StringBuilder();
      part.forEach(rank -> hosts.append(scope.hosts.charAt(rank)));
      Scope child = new Scope(hosts.toString(), scope.depth + 1, false);
      groups.add(new Group(part, steps(child, random.nextInt(7))));
    }
    return new Division(method, groups, random.nextInt(4) == 0);
  }
}
