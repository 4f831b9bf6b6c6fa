/* libcuda's streams and events. Their records are never freed, so that a stale handle shows. */
#include <stdatomic.h>

#include "double.h"

enum { STREAM_MAGIC = 0x57e4a301, EVENT_MAGIC = 0x0e7e4701 };
enum { LEGACY = 1, PER_THREAD = 2, NON_BLOCKING = 1, DISABLE_TIMING = 2 };

/* An event stands for a stream's work up to a mark. */
typedef struct {
  int magic;
  Context *context;
  Stream *stream;
  uint64_t mark;
  int polls;
} Event;

typedef struct {
  Work work;
  Address address;
  uint32_t value;
} ValueWait;

static _Thread_local Stream *own_streams[DEVICES];

#define REQUIRE_EVENT(event) \
  REQUIRE(event && event->magic == EVENT_MAGIC, CU_INVALID_HANDLE, "%p is no event", (void *)event)

Stream *new_stream(Context *context, bool non_blocking) {
  Stream *stream = malloc(sizeof *stream);
  *stream = (Stream){STREAM_MAGIC, context, non_blocking, .next_in_context = context->streams};
  return context->streams = stream;
}

Stream *find_stream(void *handle, Context *context) {
  if ((uintptr_t)handle > PER_THREAD) {
    return ((Stream *)handle)->magic == STREAM_MAGIC ? handle : NULL;
  } else if (!context || (uintptr_t)handle <= LEGACY) {
    return context ? context->legacy : NULL;
  }
  Stream **own = &own_streams[context->device];
  return *own ? *own : (*own = new_stream(context, false));
}

int cuStreamCreate(Stream **stream, unsigned flags) {
  ENTER_IN_CONTEXT;
  REQUIRE(flags <= NON_BLOCKING, CU_INVALID_VALUE, "bad flags");
  *stream = new_stream(current_context(), flags == NON_BLOCKING);
  tally("streams", 1);
  return CU_OK;
}

int cuStreamCreateWithPriority(Stream **stream, unsigned flags, int priority) {
  return cuStreamCreate(stream, flags);
}

int cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  ENTER_IN_CONTEXT;
  if (least) *least = 0;
  if (greatest) *greatest = -5;
  return CU_OK;
}

int cuStreamDestroy_v2(void *handle) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE(stream == handle, CU_INVALID_HANDLE, "a default stream cannot be destroyed");
  REQUIRE(is_context(stream->context), CU_INVALID_CONTEXT, "its context has been released");
  REQUIRE(!stream->promised, CU_INVALID_HANDLE, "a NCCL call on it is in progress");
  stream->magic = 0;
  tally("streams", -1);
  return CU_OK;
}

int cuStreamGetCtx(void *handle, Context **context) {
  ENTER;
  STREAM(stream, handle);
  *context = stream->context;
  return CU_OK;
}

static int poll(Stream *stream, uint64_t mark, bool again) {
  if (stream->done < mark && again) run_streams();
  bool ready = stream->done >= mark || knob("alwaysReady", stream->context->device);
  return ready ? CU_OK : CU_NOT_READY;
}

int cuStreamQuery(void *handle) {
  ENTER;
  UNSAFE_IN_CAPTURE;
  STREAM(stream, handle);
  REQUIRE(!stream->promised, CU_UNKNOWN, "a NCCL call on it is in progress");
  return poll(stream, stream->queued, entry_->count % 2 == 0);
}

int cuStreamSynchronize(void *handle) {
  ENTER;
  UNSAFE_IN_CAPTURE;
  STREAM(stream, handle);
  REQUIRE(!stream->promised, CU_UNKNOWN, "a NCCL call on it is in progress");
  return drain_stream(stream, __func__);
}

int cuStreamWaitEvent(void *handle, Event *event, unsigned flags) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE_EVENT(event);
  REQUIRE(flags == 0, CU_INVALID_VALUE, "bad flags");
  REQUIRE(event->stream, CU_OK, "the event was never recorded, so this waits for nothing");
  if (knob("ignoreWaits", stream->context->device)) return CU_OK;
  enqueue_wait(stream, event->stream, event->mark);
  return CU_OK;
}

static bool run_value_wait(Work *work) {
  ValueWait *wait = (ValueWait *)work;
  _Atomic uint32_t *word = (_Atomic uint32_t *)data_at(wait->address, sizeof *word);
  return !word || (int32_t)(*word - wait->value) >= 0;
}

int cuStreamWaitValue32_v2(void *handle, Address address, uint32_t value, unsigned flags) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE(flags == 0 && data_at(address, sizeof value), CU_INVALID_VALUE, "bad flags or address");
  ValueWait *wait = malloc(sizeof *wait);
  *wait = (ValueWait){{.run = run_value_wait}, address, value};
  enqueue(stream, &wait->work);
  return CU_OK;
}

int cuEventCreate(Event **event, unsigned flags) {
  ENTER_IN_CONTEXT;
  *event = malloc(sizeof **event);
  **event = (Event){.magic = EVENT_MAGIC, .context = current_context()};
  entry("timedEvents")->count += !(flags & DISABLE_TIMING);
  tally("events", 1);
  return CU_OK;
}

int cuEventDestroy_v2(Event *event) {
  ENTER;
  REQUIRE_EVENT(event);
  REQUIRE(is_context(event->context), CU_INVALID_CONTEXT, "its context has been released");
  event->magic = 0;
  tally("events", -1);
  return CU_OK;
}

int cuEventRecord(Event *event, void *handle) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE_EVENT(event);
  REQUIRE(event->context == stream->context, CU_INVALID_HANDLE, "the stream is another context's");
  if (stream->promised) misuse(CU_OK, __func__, "a NCCL call on the stream is in progress");
  enqueue_wait(stream, stream, 0);
  *event = (Event){EVENT_MAGIC, event->context, stream, stream->queued, 0};
  return CU_OK;
}

int cuEventQuery(Event *event) {
  ENTER;
  UNSAFE_IN_CAPTURE;
  REQUIRE_EVENT(event);
  return event->stream ? poll(event->stream, event->mark, event->polls++ > 0) : CU_OK;
}

static bool has_happened(void *argument) {
  Event *event = argument;
  return !event->stream || event->stream->done >= event->mark;
}

int cuEventSynchronize(Event *event) {
  ENTER;
  UNSAFE_IN_CAPTURE;
  REQUIRE_EVENT(event);
  Event recorded = *event;
  REQUIRE(wait_until(has_happened, &recorded), CU_UNKNOWN, "its stream stands still");
  return CU_OK;
}
