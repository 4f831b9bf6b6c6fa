package dev.ucc.core.job;

import dev.ucc.monitor.Span;
import java.util.HashMap;
import java.util.Map;

/** One team's labels for spans of one kind, so that equal ones are the same object. */
public final class SpanLabels {
  private final Members members;
  private final Span.Kind kind;
  private final Map<String, Span.Label> labels = new HashMap<>();

  public SpanLabels(Members members, Span.Kind kind) {
    this.members = members;
    this.kind = kind;
  }

  public Span.Label get(String name) {
    Span.Label label = labels.get(name);
    if (label == null || !label.team().equals(members.name())) {
      label = new Span.Label(kind, name, members.name(), members.id(), members.size());
      labels.put(name, label);
    }
    return label;
  }
}
