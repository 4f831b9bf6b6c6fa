/* The timing methods that every driver here uses; bench/README.md states them in words. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCHES = 7 };
static const double BATCH_SECONDS = 0.02;

/* Runs the collective once; `turn` counts calls, so that rooted collectives can rotate the root. */
typedef void (*collective_fn)(long turn);
/* Returns the largest `value` among all ranks. */
typedef double (*max_fn)(double value);

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static double batch_seconds(collective_fn run, max_fn slowest, long calls) {
  slowest(0);
  double start = now();
  for (long turn = 0; turn < calls; turn++) run(turn);
  return slowest(now() - start);
}

static double median_microseconds(collective_fn run, max_fn slowest) {
  long calls = 2;
  batch_seconds(run, slowest, calls);
  while (batch_seconds(run, slowest, calls) < BATCH_SECONDS) calls *= 2;
  double seconds[BATCHES];
  for (int b = 0; b < BATCHES; b++) seconds[b] = batch_seconds(run, slowest, calls);
  qsort(seconds, BATCHES, sizeof(double), ascending);
  return seconds[BATCHES / 2] / calls * 1e6;
}

/* Times a job's first calls. Inline, so that a driver may leave it unused. */
static inline double cold_microseconds(collective_fn run, max_fn slowest, long calls) {
  return batch_seconds(run, slowest, calls) / calls * 1e6;
}
