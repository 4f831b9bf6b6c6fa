package dev.ucc.tools.launch;

import dev.ucc.tools.remote.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * What an agent is told of its job. A path that is not absolute lies in the agent's cache.
 *
 * @param hostNumber tells agents apart that share a machine
 * @param program a main class, or a command if the class path is empty
 * @param configFile the launcher's file of settings, or an empty text
 * @param variables {@code NAME=VALUE} for each variable that the ranks are sent
 * @param network the launcher's {@link dev.ucc.spi.ListenPolicy#networkId}
 */
record AgentSetup(
    String jobId,
    int hostNumber,
    int localRanks,
    Binding binding,
    Duration grace,
    Duration silence,
    String program,
    List<String> arguments,
    List<String> classPath,
    List<String> jvmOptions,
    String configFile,
    List<String> variables,
    String network,
    List<String> storeAddresses,
    String secret) {

  Frame toFrame() {
    List<String> words = new ArrayList<>();
    words.add(jobId);
    words.add(Integer.toString(localRanks));
    words.add(binding.unit().name());
    words.add(Integer.toString(binding.count()));
    words.add(grace.toString());
    words.add(silence.toString());
    words.add(program);
    addList(words, arguments);
    addList(words, classPath);
    addList(words, jvmOptions);
    words.add(configFile);
    addList(words, variables);
    words.add(network);
    addList(words, storeAddresses);
    words.add(secret);
    return Frame.of(Frame.Kind.SETUP, hostNumber, words);
  }

  static AgentSetup of(Frame frame) {
    Iterator<String> words = frame.words().iterator();
    return new AgentSetup(
        words.next(),
        frame.number(),
        Integer.parseInt(words.next()),
        new Binding(Binding.Unit.valueOf(words.next()), Integer.parseInt(words.next())),
        Duration.parse(words.next()),
        Duration.parse(words.next()),
        words.next(),
        nextList(words),
        nextList(words),
        nextList(words),
        words.next(),
        nextList(words),
        words.next(),
        nextList(words),
        words.next());
  }

  private static void addList(List<String> words, List<String> list) {
    words.add(Integer.toString(list.size()));
    words.addAll(list);
  }

  private static List<String> nextList(Iterator<String> words) {
    List<String> list = new ArrayList<>();
    for (int count = Integer.parseInt(words.next()); count > 0; count--) {
      list.add(words.next());
    }
    return list;
  }
}
