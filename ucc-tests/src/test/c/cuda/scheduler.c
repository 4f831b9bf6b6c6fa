/*
 * Runs the streams' work, in order within each, and as late as a device might: at a timer's tick,
 * or once the host has waited or polled twice. The stream that became busy last goes first, so a
 * reader that lacks a fence overtakes its writer.
 */
#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

#include "double.h"

enum { TICK_MICROS = 1000, PATIENCE_SECONDS = 20 };

typedef struct {
  Work work;
  Stream *stream;
  uint64_t mark;
} Wait;

static Stream *busy;
static bool ticking;
static sem_t wakeup;

static bool run_stream(Stream *stream) {
  uint64_t before = stream->done;
  for (Work *work; (work = stream->head) && work->run(work); stream->done++) {
    stream->head = work->next;
    free(work);
  }
  return stream->done != before;
}

void run_streams(void) {
  Entry *moved = entry("movedBytes"); /* NCCL's work can advance and yet not end. */
  for (bool again = true; again;) {
    long before = moved->count;
    again = false;
    for (Stream **link = &busy, *stream; (stream = *link);) {
      again |= run_stream(stream);
      if (stream->head) {
        link = &stream->next_busy;
      } else {
        *link = stream->next_busy;
      }
    }
    again |= moved->count != before;
  }
}

static bool tick(void) {
  LOCK;
  ticking = busy != NULL;
  run_streams();
  return ticking;
}

static void *keep_time(void *unused) {
  while (true) {
    sem_wait(&wakeup);
    do usleep(TICK_MICROS);
    while (tick());
  }
  return NULL;
}

__attribute__((constructor)) static void start_timer(void) {
  pthread_t thread;
  if (sem_init(&wakeup, 0, 0) || pthread_create(&thread, NULL, keep_time, NULL)) abort();
}

static void append(Stream *stream, Work *work) {
  work->next = NULL;
  if (stream->head) {
    stream->tail->next = work;
  } else {
    stream->head = work;
    stream->next_busy = busy;
    busy = stream;
  }
  stream->tail = work;
  stream->queued++;
  if (!ticking) {
    ticking = true;
    sem_post(&wakeup);
  }
}

static bool is_passed(void *argument) {
  Wait *wait = argument;
  return wait->stream->done >= wait->mark;
}

static bool run_wait(Work *work) { return is_passed(work); }

static Work *new_wait(Stream *stream, uint64_t mark) {
  Wait *wait = malloc(sizeof *wait);
  *wait = (Wait){{.run = run_wait}, stream, mark};
  return &wait->work;
}

/* The legacy default stream and a context's blocking streams wait for each other. */
void enqueue(Stream *stream, Work *work) {
  if (spoils_capture(stream)) misuse(CU_OK, "a stream", "it got work during a capture");
  Stream *legacy = stream->context->legacy;
  for (Stream *other = busy; other && !stream->non_blocking; other = other->next_busy) {
    bool blocks = other != stream && other->context == stream->context && !other->non_blocking;
    if (blocks && (stream == legacy || other == legacy)) {
      append(stream, new_wait(other, other->queued));
    }
  }
  append(stream, work);
}

void enqueue_wait(Stream *stream, Stream *other, uint64_t mark) {
  enqueue(stream, new_wait(other, mark));
}

/* Blocks with the lock released, and returns false if it looks like a deadlock. */
bool wait_until(bool (*reached)(void *), void *argument) {
  time_t start = time(NULL);
  while (!reached(argument)) {
    run_streams();
    if (reached(argument)) break;
    if (time(NULL) - start > PATIENCE_SECONDS) return false;
    drop_lock(NULL);
    usleep(50);
    take_lock();
  }
  return true;
}

int drain_stream(Stream *stream, const char *function) {
  Wait wait = {.stream = stream, .mark = stream->queued};
  if (wait_until(is_passed, &wait)) return CU_OK;
  return misuse(CU_UNKNOWN, function, "it blocks on a stream that stands still");
}

int drain_context(Context *context, const char *function) {
  int result = CU_OK;
  for (Stream *each = context->streams; each && !result; each = each->next_in_context) {
    result = drain_stream(each, function);
  }
  return result;
}
