/* libcuda's copies and fills. Each looks its memory up when it is made, and again when it runs. */
#include "double.h"

enum { HOST = 1, DEVICE = 2, UNIFIED = 4, PAGEABLE = 8 };

typedef struct {
  int type;
  Address address;
  size_t pitch;
} End;

typedef struct {
  Work work;
  End to, from;
  size_t width, rows;
} Copy;

typedef struct {
  Work work;
  Address address;
  size_t count, unit;
  uint32_t value;
} Fill;

/* A half of CUDA_MEMCPY2D. */
typedef struct {
  size_t x, y;
  int type;
  Address host, device;
  void *array;
  size_t pitch;
} Plane;

typedef struct {
  Plane from, to;
  size_t width, rows;
} Copy2D;

/* A half of CUDA_MEMCPY3D_PEER. */
typedef struct {
  size_t x, y, z, level;
  int type;
  Address host, device;
  void *array;
  Context *context;
  size_t pitch, rows;
} Volume;

typedef struct {
  Volume from, to;
  size_t width, rows, depth;
} Copy3D;

static char *locate(const Copy *copy, End end) {
  if (end.type == PAGEABLE) return (char *)end.address;
  size_t bytes = end.pitch * (copy->rows - 1) + copy->width;
  Allocation *home = find_allocation(end.address, bytes);
  bool fits = home && (end.type == UNIFIED || home->on_host == (end.type == HOST));
  return fits ? data_at(end.address, bytes) : NULL;
}

static bool run_copy(Work *work) {
  Copy *copy = (Copy *)work;
  char *to = locate(copy, copy->to);
  char *from = locate(copy, copy->from);
  if (!to || !from) return misuse(true, "a copy", "its memory was freed before it ran");
  for (size_t row = 0; row < copy->rows; row++) {
    memmove(to + row * copy->to.pitch, from + row * copy->from.pitch, copy->width);
  }
  return true;
}

static int submit(const char *function, Stream *stream, End to, End from, size_t width,
                  size_t rows) {
  Copy copy = {{.run = run_copy}, to, from, width, rows};
  if (width == 0 || rows == 0) return CU_OK;
  if (!locate(&copy, to) || !locate(&copy, from)) {
    return misuse(CU_INVALID_VALUE, function,
                  "%zu rows of %zu bytes from %#llx to %#llx leave the device's or pinned memory",
                  rows, width, from.address, to.address);
  }
  Allocation *source = find_allocation(from.address, 0), *target = find_allocation(to.address, 0);
  entry("copiesThroughHost")->count += from.type == DEVICE && to.type == DEVICE &&
                                       source->context != target->context &&
                                       !source->context->peers[target->context->device];
  enqueue(stream, memcpy(malloc(sizeof copy), &copy, sizeof copy));
  return CU_OK;
}

#define ASYNC_COPY(name, to_type, from_type)                                               \
  int name(Address to, Address from, size_t bytes, void *handle) {                         \
    ENTER_IN_CONTEXT;                                                                      \
    STREAM(stream, handle);                                                                \
    return submit(__func__, stream, (End){to_type, to}, (End){from_type, from}, bytes, 1); \
  }

ASYNC_COPY(cuMemcpyAsync, UNIFIED, UNIFIED)
ASYNC_COPY(cuMemcpyHtoDAsync_v2, DEVICE, HOST)
ASYNC_COPY(cuMemcpyDtoHAsync_v2, HOST, DEVICE)
ASYNC_COPY(cuMemcpyDtoDAsync_v2, DEVICE, DEVICE)

#define BLOCKING_COPY(name, to_type, from_type)                                                  \
  int name(Address to, Address from, size_t bytes) {                                             \
    ENTER_IN_CONTEXT;                                                                            \
    Stream *stream = current_context()->legacy;                                                  \
    int result = submit(__func__, stream, (End){to_type, to}, (End){from_type, from}, bytes, 1); \
    return result ? result : drain_stream(stream, __func__);                                     \
  }

BLOCKING_COPY(cuMemcpyHtoD_v2, DEVICE, PAGEABLE)
BLOCKING_COPY(cuMemcpyDtoH_v2, PAGEABLE, DEVICE)

static bool belongs(Address address, const Context *context) {
  Allocation *home = find_allocation(address, 0);
  return home && home->context == context;
}

int cuMemcpyPeerAsync(Address to, Context *to_context, Address from, Context *from_context,
                      size_t bytes, void *handle) {
  ENTER_IN_CONTEXT;
  STREAM(stream, handle);
  REQUIRE(belongs(to, to_context) && belongs(from, from_context), CU_INVALID_VALUE,
          "memory is not in the context that is named for it");
  return submit(__func__, stream, (End){DEVICE, to}, (End){DEVICE, from}, bytes, 1);
}

#define END_OF(half)                                                                        \
  ((End){half.type, (half.type == HOST ? half.host : half.device) + half.y * half.pitch + half.x, \
         half.pitch})

#define REQUIRE_PITCH(half, width)                                                   \
  REQUIRE(half.pitch >= half.x + width && half.pitch <= max_pitch(current_device()), \
          CU_INVALID_VALUE, "a pitch of %zu is below the width, or too large", half.pitch)

int cuMemcpy2DAsync_v2(const Copy2D *copy, void *handle) {
  ENTER_IN_CONTEXT;
  STREAM(stream, handle);
  REQUIRE_PITCH(copy->to, copy->width);
  REQUIRE_PITCH(copy->from, copy->width);
  return submit(__func__, stream, END_OF(copy->to), END_OF(copy->from), copy->width, copy->rows);
}

int cuMemcpy3DPeerAsync(const Copy3D *copy, void *handle) {
  ENTER_IN_CONTEXT;
  STREAM(stream, handle);
  REQUIRE(copy->depth == 1 && !copy->to.z && !copy->from.z, CU_INVALID_VALUE,
          "the double copies one plane only");
  REQUIRE(belongs(copy->to.device, copy->to.context) &&
              belongs(copy->from.device, copy->from.context),
          CU_INVALID_VALUE, "memory is not in the context that is named for it");
  REQUIRE_PITCH(copy->to, copy->width);
  REQUIRE_PITCH(copy->from, copy->width);
  return submit(__func__, stream, END_OF(copy->to), END_OF(copy->from), copy->width, copy->rows);
}

static bool run_fill(Work *work) {
  Fill *fill = (Fill *)work;
  char *data = data_at(fill->address, fill->count * fill->unit);
  if (!data) return misuse(true, "a fill", "its memory was freed before it ran");
  for (size_t i = 0; i < fill->count; i++) memcpy(data + i * fill->unit, &fill->value, fill->unit);
  return true;
}

#define FILL(name, async_name, type)                                                     \
  int async_name(Address address, type value, size_t count, void *handle) {              \
    ENTER_IN_CONTEXT;                                                                    \
    STREAM(stream, handle);                                                              \
    REQUIRE(address % sizeof value == 0 && data_at(address, count * sizeof value),       \
            CU_INVALID_VALUE, "the range is unaligned, or leaves its allocation");       \
    Fill fill = {{.run = run_fill}, address, count, sizeof value, value};                \
    enqueue(stream, memcpy(malloc(sizeof fill), &fill, sizeof fill));                    \
    return CU_OK;                                                                        \
  }                                                                                      \
  int name(Address address, type value, size_t count) {                                  \
    return async_name(address, value, count, NULL);                                      \
  }

FILL(cuMemsetD8_v2, cuMemsetD8Async, unsigned char)
FILL(cuMemsetD32_v2, cuMemsetD32Async, unsigned)
