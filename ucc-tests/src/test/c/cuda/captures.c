/* libcuda's capture of graphs, in its default mode. The double's graphs can hold no work. */
#include "double.h"

enum { GLOBAL_MODE, RELAXED_MODE = 2 };

static Stream *capturing;
static _Thread_local int mode = GLOBAL_MODE;

static bool is_ordered_with_capture(const Stream *stream) {
  return capturing && !capturing->non_blocking && stream == capturing->context->legacy;
}

bool spoils_capture(Stream *stream) {
  return (stream->capturing || is_ordered_with_capture(stream)) && (capturing->spoiled = true);
}

bool spoils_captures(void) {
  return capturing && mode != RELAXED_MODE && (capturing->spoiled = true);
}

int cuThreadExchangeStreamCaptureMode(int *wanted) {
  ENTER;
  REQUIRE(*wanted >= GLOBAL_MODE && *wanted <= RELAXED_MODE, CU_INVALID_VALUE, "a bad mode");
  int before = mode;
  mode = *wanted;
  *wanted = before;
  return CU_OK;
}

int cuStreamBeginCapture_v2(void *handle, int how) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE(!capturing && how == GLOBAL_MODE && stream == handle, CU_INVALID_VALUE,
          "the double takes one capture, in the global mode, on a created stream");
  capturing = stream;
  stream->capturing = true;
  stream->spoiled = false;
  return CU_OK;
}

int cuStreamIsCapturing(void *handle, int *status) {
  ENTER;
  STREAM(stream, handle);
  if (is_ordered_with_capture(stream)) return CU_CAPTURE_IMPLICIT;
  *status = stream->capturing;
  return CU_OK;
}

int cuStreamEndCapture(void *handle, void **graph) {
  ENTER;
  STREAM(stream, handle);
  REQUIRE(stream->capturing, CU_INVALID_VALUE, "it is not capturing");
  capturing = NULL;
  stream->capturing = false;
  *graph = stream->spoiled ? NULL : malloc(1);
  return stream->spoiled ? CU_CAPTURE_INVALIDATED : CU_OK;
}

int cuGraphDestroy(void *graph) {
  ENTER;
  free(graph);
  return CU_OK;
}
