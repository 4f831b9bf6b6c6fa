package dev.ucc.spark;

import dev.ucc.ConfigException;
import dev.ucc.Ucc;
import dev.ucc.spi.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The {@code spark.ucc.*} properties, as the driver reads them for one stage.
 *
 * @param library the library's settings, under names such as {@code UCC_TLS}
 * @param slotWait how long to wait for each further executor, if the user has said
 */
record StageSettings(Map<String, String> library, @Nullable Duration slotWait) {
  static final String SLOT_WAIT = "spark.ucc.slot.wait";

  private static final String SPARK = "spark.";
  private static final String PREFIX = SPARK + "ucc.";

  /** Reads the context's session if it has one, since only that can change while the job runs. */
  static StageSettings of(SparkContext spark) {
    for (Option<SparkSession> session :
        List.of(SparkSession.getActiveSession(), SparkSession.getDefaultSession())) {
      if (session.isDefined()
          && session.get() instanceof org.apache.spark.sql.classic.SparkSession classic
          && classic.sparkContext().equals(spark)) {
        return of(classic);
      }
    }
    Map<String, String> properties = new HashMap<>();
    for (Tuple2<String, String> property : spark.getConf().getAll()) {
      properties.put(property._1(), property._2());
    }
    return of(properties);
  }

  static StageSettings of(SparkSession session) {
    return of(CollectionConverters.asJava(session.conf().getAll()));
  }

  static StageSettings of(Map<String, String> properties) {
    Map<String, String> library = new HashMap<>();
    Map<String, String> spellings = new HashMap<>();
    properties.forEach(
        (property, value) -> {
          if (property.startsWith(PREFIX)) {
            String other = spellings.put(name(property), property);
            if (other != null && !value.equals(properties.get(other))) {
              throw new ConfigException(
                  property + " and " + other + " are one setting, with two values; keep one");
            }
            library.put(name(property), value);
          }
        });
    String wait = library.remove(name(SLOT_WAIT));
    return new StageSettings(
        Map.copyOf(library), wait == null || wait.isBlank() ? null : parseWait(wait));
  }

  private static String name(String property) {
    return property.substring(SPARK.length()).toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private static Duration parseWait(String text) {
    try {
      return Setting.ofDuration(name(SLOT_WAIT), "never", "The wait for executors.")
          .parse(text.strip());
    } catch (IllegalArgumentException e) {
      throw new ConfigException(SLOT_WAIT + "=\"" + text + "\" is not valid: " + e.getMessage(), e);
    }
  }

  /** Has a team of one read the settings, so that a bad one fails here and not in every task. */
  void check() {
    if (library.isEmpty()) {
      return;
    }
    Ucc.Builder builder = Ucc.builder().join(0, 1, List::of);
    library.forEach(builder::set);
    // A file need only be on the executors.
    builder.set("UCC_CONFIG_FILE", "");
    try {
      builder.build().close();
    } catch (ConfigException e) {
      throw new ConfigException(
          String.valueOf(e.getMessage()).replace("(from code)", "(from " + PREFIX + "*)"), e);
    }
  }
}
