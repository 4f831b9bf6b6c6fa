package dev.ucc.spark;

import dev.ucc.Team;
import java.io.Serializable;
import java.util.Iterator;

/**
 * What each task of a stage does with its partition. A Java or a Scala lambda fits.
 *
 * @param <T> the type of the partition's rows
 * @param <R> the type of the results
 */
@FunctionalInterface
public interface TeamFunction<T, R> extends Serializable {
  /**
   * Returns this partition's results. The iterator may be lazy, and call collectives as it goes.
   *
   * @param team all tasks of the stage, ranked by partition; it is closed when the task ends
   * @param rows the partition, which may be empty
   */
  Iterator<R> call(Team team, Iterator<T> rows) throws Exception;
}
