/* libcuda's devices, primary contexts, each thread's stack of contexts, and peer access. */
#include <stdio.h>

#include "double.h"

enum { MAX_DEPTH = 16 };

bool initialised;
static Context contexts[DEVICES];
static _Thread_local Context *stack[MAX_DEPTH];
static _Thread_local int depth;

#define REQUIRE_DEVICE(device) \
  if ((device) < 0 || (device) >= DEVICES) return CU_INVALID_DEVICE

bool is_context(const Context *context) {
  return context >= contexts && context < contexts + DEVICES && context->retained > 0;
}

Context *current_context(void) {
  return depth > 0 && is_context(stack[depth - 1]) ? stack[depth - 1] : NULL;
}

int current_device(void) { return current_context() ? current_context()->device : NO_DEVICE; }

size_t max_pitch(int device) {
  return knob("maxPitch", device) ? knob("maxPitch", device) : INT32_MAX;
}

int cuInit(unsigned flags) {
  ENTER_ON(NO_DEVICE);
  REQUIRE(flags == 0, CU_INVALID_VALUE, "the flags must be 0");
  initialised = true;
  return CU_OK;
}

int cuDriverGetVersion(int *version) {
  ENTER_ON(NO_DEVICE);
  *version = 12060;
  return CU_OK;
}

int cuGetErrorName(int code, const char **name) {
  switch (code) {
    case CU_OK: *name = "CUDA_SUCCESS"; break;
    case CU_INVALID_VALUE: *name = "CUDA_ERROR_INVALID_VALUE"; break;
    case CU_OUT_OF_MEMORY: *name = "CUDA_ERROR_OUT_OF_MEMORY"; break;
    case CU_NOT_INITIALIZED: *name = "CUDA_ERROR_NOT_INITIALIZED"; break;
    case CU_INVALID_DEVICE: *name = "CUDA_ERROR_INVALID_DEVICE"; break;
    case CU_INVALID_CONTEXT: *name = "CUDA_ERROR_INVALID_CONTEXT"; break;
    case CU_INVALID_HANDLE: *name = "CUDA_ERROR_INVALID_HANDLE"; break;
    case 100: *name = "CUDA_ERROR_NO_DEVICE"; break;
    case 700: *name = "CUDA_ERROR_ILLEGAL_ADDRESS"; break;
    default: *name = "CUDA_ERROR_UNKNOWN";
  }
  return CU_OK;
}

int cuGetErrorString(int code, const char **text) { return cuGetErrorName(code, text); }

/* DOUBLES_DEVICES hides some, to rehearse the tests' run on a smaller real machine. */
int cuDeviceGetCount(int *count) {
  ENTER;
  *count = getenv("DOUBLES_DEVICES") ? atoi(getenv("DOUBLES_DEVICES")) : DEVICES;
  return CU_OK;
}

int cuDeviceGet(int *device, int ordinal) {
  ENTER;
  REQUIRE_DEVICE(ordinal);
  *device = ordinal;
  return CU_OK;
}

int cuDeviceGetName(char *name, int length, int device) {
  ENTER;
  REQUIRE_DEVICE(device);
  snprintf(name, length, "Test double %d", device);
  return CU_OK;
}

int cuDeviceGetPCIBusId(char *id, int length, int device) {
  ENTER;
  REQUIRE_DEVICE(device);
  snprintf(id, length, "0000:%02x:00.0", device + 1);
  return CU_OK;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  ENTER;
  REQUIRE_DEVICE(device);
  *bytes = 1ul << 30;
  return CU_OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  enum { UNIFIED_ADDRESSING = 41, MAX_PITCH = 11, MAJOR = 75, MINOR = 76 };
  ENTER;
  REQUIRE_DEVICE(device);
  switch (attribute) {
    case UNIFIED_ADDRESSING: *value = 1; return CU_OK;
    case MAX_PITCH: *value = max_pitch(device); return CU_OK;
    case MAJOR: *value = 9; return CU_OK;
    case MINOR: *value = 0; return CU_OK;
    default: return misuse(CU_INVALID_VALUE, __func__, "the double lacks attribute %d", attribute);
  }
}

int cuDevicePrimaryCtxRetain(Context **context, int device) {
  ENTER;
  REQUIRE_DEVICE(device);
  *context = &contexts[device];
  if (!contexts[device].legacy) {
    contexts[device].device = device;
    contexts[device].legacy = new_stream(*context, false);
  }
  contexts[device].retained++;
  entry("contexts")->count++;
  return CU_OK;
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
  ENTER;
  REQUIRE_DEVICE(device);
  *flags = 0;
  *active = contexts[device].retained > 0;
  return CU_OK;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  ENTER;
  REQUIRE_DEVICE(device);
  REQUIRE(contexts[device].retained > 0, CU_INVALID_CONTEXT, "it is not retained");
  entry("contexts")->count--;
  if (--contexts[device].retained == 0) {
    for (int other = 0; other < DEVICES; other++) {
      contexts[device].peers[other] = contexts[other].peers[device] = false;
    }
  }
  return CU_OK;
}

int cuCtxGetCurrent(Context **context) {
  ENTER;
  *context = current_context();
  return CU_OK;
}

int cuCtxSetCurrent(Context *context) {
  ENTER;
  REQUIRE(!context || is_context(context), CU_INVALID_CONTEXT, "it is not retained");
  depth -= depth > 0;
  if (context) stack[depth++] = context;
  return CU_OK;
}

int cuCtxPushCurrent_v2(Context *context) {
  ENTER;
  REQUIRE(is_context(context), CU_INVALID_CONTEXT, "it is not retained");
  REQUIRE(depth < MAX_DEPTH, CU_UNKNOWN, "contexts are pushed and never popped");
  stack[depth++] = context;
  return CU_OK;
}

int cuCtxPopCurrent_v2(Context **context) {
  ENTER;
  REQUIRE(depth > 0, CU_INVALID_CONTEXT, "this thread has pushed no context");
  depth--;
  if (context) *context = stack[depth];
  return CU_OK;
}

int cuCtxGetDevice(int *device) {
  ENTER;
  if (!current_context()) return CU_INVALID_CONTEXT;
  *device = current_device();
  return CU_OK;
}

int cuCtxSynchronize(void) {
  ENTER_IN_CONTEXT;
  return drain_context(current_context(), __func__);
}

/* Devices 0 and 1 are peers, and so are 2 and 3. A knob makes it a ring, with 1 and 2, 3 and 0. */
static bool are_peers(int device, int other) {
  bool joined = knob("ring", device) ? (device + other) % 2 : device / 2 == other / 2;
  return device != other && joined && !knob("noPeerAccess", device);
}

int cuDeviceCanAccessPeer(int *can, int device, int other) {
  ENTER;
  REQUIRE_DEVICE(device);
  REQUIRE_DEVICE(other);
  *can = are_peers(device, other);
  return CU_OK;
}

int cuCtxEnablePeerAccess(Context *peer, unsigned flags) {
  ENTER_IN_CONTEXT;
  REQUIRE(is_context(peer) && flags == 0, CU_INVALID_VALUE, "a bad context or flags");
  REQUIRE(are_peers(current_device(), peer->device), CU_PEER_UNSUPPORTED, "they are no peers");
  if (current_context()->peers[peer->device]) return CU_PEER_ALREADY_ENABLED;
  current_context()->peers[peer->device] = true;
  return CU_OK;
}

int cuCtxDisablePeerAccess(Context *peer) {
  ENTER_IN_CONTEXT;
  REQUIRE(is_context(peer), CU_INVALID_CONTEXT, "it is not retained");
  if (!current_context()->peers[peer->device]) return CU_PEER_NOT_ENABLED;
  current_context()->peers[peer->device] = false;
  return CU_OK;
}
