package mpi;

import dev.ucc.mpi.core.Neighbours;

/** A rank's edges in a distributed graph. Without weights, each weighs 1. */
public final class DistGraphNeighbors {
  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;
  private final boolean weighted;

  DistGraphNeighbors(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destinationWeights,
      boolean weighted) {
    this.sources = sources;
    this.sourceWeights = sourceWeights;
    this.destinations = destinations;
    this.destinationWeights = destinationWeights;
    this.weighted = weighted;
  }

  /** Returns the number of incoming edges. */
  public int getInDegree() {
    return sources.length;
  }

  /** Returns the number of outgoing edges. */
  public int getOutDegree() {
    return destinations.length;
  }

  /** Returns whether the graph was made with weights. */
  public boolean isWeighted() {
    return weighted;
  }

  /** Returns where an incoming edge starts. */
  public int getSource(int i) {
    return sources[i];
  }

  /** Returns an incoming edge's weight. */
  public int getSourceWeight(int i) {
    return sourceWeights[i];
  }

  /** Returns where an outgoing edge ends. */
  public int getDestination(int i) {
    return destinations[i];
  }

  /** Returns an outgoing edge's weight. */
  public int getDestinationWeight(int i) {
    return destinationWeights[i];
  }

  Neighbours edges() {
    return Neighbours.of(sources, destinations);
  }
}
