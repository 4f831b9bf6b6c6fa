package dev.ucc.monitor;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/** Records this JVM's garbage collections, to the millisecond. It needs {@code jdk.management}. */
public final class GcSpans implements NotificationListener, AutoCloseable {
  private static final long MILLI = 1_000_000;

  private final SpanRecorder recorder;
  private final List<NotificationEmitter> collectors = new ArrayList<>();

  private GcSpans(SpanRecorder recorder) {
    this.recorder = recorder;
  }

  public static GcSpans start(SpanRecorder recorder) {
    GcSpans spans = new GcSpans(recorder);
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      if (bean instanceof NotificationEmitter collector) {
        collector.addNotificationListener(spans, null, null);
        spans.collectors.add(collector);
      }
    }
    return spans;
  }

  @Override
  public void handleNotification(Notification notification, @Nullable Object handback) {
    if (notification
        .getType()
        .equals(GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION)) {
      var news = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
      GcInfo times = news.getGcInfo();
      // The notification bears the time of day at which the collection ended.
      long endNanos =
          System.nanoTime() - (System.currentTimeMillis() - notification.getTimeStamp()) * MILLI;
      recorder.add(
          Span.of(
              new Span.Label(Span.Kind.GC, news.getGcName()),
              endNanos - times.getDuration() * MILLI,
              endNanos));
    }
  }

  @Override
  public void close() {
    for (NotificationEmitter collector : collectors) {
      try {
        collector.removeNotificationListener(this);
      } catch (ListenerNotFoundException _) {
        // It was closed before.
      }
    }
  }
}
