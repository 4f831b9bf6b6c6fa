package dev.ucc.djl;

import ai.djl.ndarray.NDManager;
import ai.djl.training.dataset.Batch;
import ai.djl.training.dataset.BatchSampler;
import ai.djl.training.dataset.Dataset;
import ai.djl.training.dataset.RandomAccessDataset;
import ai.djl.training.dataset.RandomSampler;
import ai.djl.training.dataset.Sampler;
import ai.djl.training.dataset.SequenceSampler;
import ai.djl.translate.TranslateException;
import ai.djl.util.Progress;
import dev.ucc.training.EpochSampler;
import dev.ucc.training.Samples;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * This rank's share of each batch of a dataset that all ranks hold.
 *
 * <p>The nth iteration lasts until the job has finished its nth epoch. So a loop over epochs needs
 * no change to resume: the epochs before the checkpoint are empty.
 */
final class ShardedDataset implements Dataset {
  /** Where the job is in the data. */
  interface Position {
    long epoch();

    /** Draws the next batch, in the open step or a new one. */
    Samples nextBatch();
  }

  /** What a rank with no share computes on, for nothing. Batch normalisation needs two. */
  private static final int SPARE_SAMPLES = 2;

  private final RandomAccessDataset dataset;
  private final Position position;
  private long finishedEpochs;

  ShardedDataset(RandomAccessDataset dataset, Position position) {
    this.dataset = dataset;
    this.position = position;
  }

  /** Returns a sampler that cuts batches as a prepared dataset's own does. */
  static EpochSampler samplerLike(RandomAccessDataset dataset) {
    Object own =
        PrivateFields.get(PrivateFields.find(RandomAccessDataset.class, "sampler"), dataset);
    Class<?> order =
        own.getClass() == BatchSampler.class
            ? PrivateFields.get(PrivateFields.find(BatchSampler.class, "subSampler"), own)
                .getClass()
            : own.getClass();
    if (order != RandomSampler.class && order != SequenceSampler.class) {
      throw new IllegalArgumentException(
          "shard: the ranks cannot share the order of a %s; give an EpochSampler, or give each rank its own data"
              .formatted(order.getName()));
    }
    int samples = Math.toIntExact(dataset.size());
    int batchSize = ((Sampler) own).getBatchSize();
    EpochSampler sampler =
        order == RandomSampler.class
            ? EpochSampler.shuffled(samples, batchSize, 0)
            : EpochSampler.inOrder(samples, batchSize);
    return (Boolean) PrivateFields.get(PrivateFields.find(BatchSampler.class, "dropLast"), own)
        ? sampler.droppingLast()
        : sampler;
  }

  @Override
  public void prepare(@Nullable Progress progress) throws IOException, TranslateException {
    dataset.prepare(progress);
  }

  @Override
  public Iterable<Batch> getData(NDManager manager) throws IOException, TranslateException {
    Epoch epoch = new Epoch();
    Iterator<Batch> batches = dataset.getData(manager, epoch).iterator();
    return () ->
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return batches.hasNext();
          }

          @Override
          public Batch next() {
            return epoch.withJobsProgress(batches.next());
          }
        };
  }

  /** Draws each batch only when it is asked for, since a failed step draws its batches again. */
  private final class Epoch implements Sampler {
    private final long number = finishedEpochs;
    private int shareSize;
    private int drawn;

    @Override
    public Iterator<List<Long>> sample(RandomAccessDataset source) {
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          boolean more = position.epoch() <= number;
          finishedEpochs = more ? finishedEpochs : Math.max(finishedEpochs, number + 1);
          return more;
        }

        @Override
        public List<Long> next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          Samples share = position.nextBatch();
          shareSize = share.size();
          drawn = share.drawnInEpoch();
          // A batch on every rank keeps the ranks' loops in step.
          return shareSize == 0
              ? LongStream.range(0, Math.min(SPARE_SAMPLES, source.size())).boxed().toList()
              : IntStream.range(0, shareSize).mapToObj(i -> (long) share.get(i)).toList();
        }
      };
    }

    @Override
    public int getBatchSize() {
      return shareSize;
    }

    /** It needs no batchifiers, since a rank has one device and so never splits a batch. */
    Batch withJobsProgress(Batch own) {
      return new Batch(
          own.getManager(),
          own.getData(),
          own.getLabels(),
          own.getSize(),
          null,
          null,
          drawn,
          own.getProgressTotal(),
          own.getIndices());
    }
  }
}
