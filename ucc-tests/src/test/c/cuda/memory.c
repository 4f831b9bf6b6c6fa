/*
 * libcuda's allocations. A device's addresses lie above all that a process can map, so the host
 * crashes on one. They are used again after a free, as on a real device.
 */
#include "double.h"

#define DEVICE_BASE (1ull << 52)

enum { ALIGNMENT = 512, MAX_BYTES = 1 << 30, FRESH_BYTE = 0xDB };

static Allocation *on_devices; /* By address. */
static Allocation *on_host;
static unsigned long long last_id;

Allocation *find_allocation(Address address, size_t bytes) {
  for (Allocation *each = address >= DEVICE_BASE ? on_devices : on_host; each; each = each->next) {
    if (address - each->address < each->bytes) {
      return bytes <= each->bytes - (address - each->address) ? each : NULL;
    }
  }
  return NULL;
}

char *data_at(Address address, size_t bytes) {
  Allocation *home = find_allocation(address, bytes);
  return home ? home->data + (address - home->address) : NULL;
}

static Allocation *add(Allocation **link, Address address, char *data, size_t bytes) {
  Allocation *made = malloc(sizeof *made);
  bool host = address < DEVICE_BASE;
  *made = (Allocation){*link, address, bytes, data, current_context(), host, false, ++last_id};
  tally("allocations", 1);
  entry("pinnedBytes")->count += host ? bytes : 0;
  return *link = made;
}

static char *fresh(size_t bytes) {
  size_t rounded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return memset(aligned_alloc(ALIGNMENT, rounded), FRESH_BYTE, bytes);
}

/* Like the driver, this first waits for all work in the context, which is how frees deadlock. */
static int release(Allocation **link, Address address, bool registered, const char *function) {
  Allocation *gone = find_allocation(address, 0);
  if (!gone || gone->address != address || gone->on_host != (link == &on_host) ||
      gone->registered != registered) {
    return misuse(CU_INVALID_VALUE, function, "%#llx is not such an allocation", address);
  }
  int result = drain_context(gone->context, function);
  while (*link != gone) link = &(*link)->next;
  *link = gone->next;
  tally("allocations", -1);
  entry("pinnedBytes")->count -= gone->on_host ? gone->bytes : 0;
  if (!registered) free(gone->data);
  free(gone);
  return result;
}

int cuMemAlloc_v2(Address *address, size_t bytes) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  REQUIRE(bytes > 0, CU_INVALID_VALUE, "0 bytes");
  if (bytes > MAX_BYTES) return CU_OUT_OF_MEMORY;
  Allocation **link = &on_devices;
  *address = DEVICE_BASE;
  for (; *link && *address + bytes >= (*link)->address; link = &(*link)->next) {
    *address = ((*link)->address + (*link)->bytes) / ALIGNMENT * ALIGNMENT + ALIGNMENT;
  }
  add(link, *address, fresh(bytes), bytes);
  return CU_OK;
}

int cuMemFree_v2(Address address) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  return release(&on_devices, address, false, __func__);
}

int cuMemHostAlloc(char **data, size_t bytes, unsigned flags) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  REQUIRE(bytes > 0, CU_INVALID_VALUE, "0 bytes");
  if (bytes > MAX_BYTES) return CU_OUT_OF_MEMORY;
  *data = fresh(bytes);
  add(&on_host, (Address)*data, *data, bytes);
  return CU_OK;
}

int cuMemAllocHost_v2(char **data, size_t bytes) { return cuMemHostAlloc(data, bytes, 0); }

int cuMemFreeHost(char *data) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  return release(&on_host, (Address)data, false, __func__);
}

int cuMemHostRegister_v2(char *data, size_t bytes, unsigned flags) {
  ENTER_IN_CONTEXT;
  REQUIRE(bytes > 0 && !find_allocation((Address)data, 0), CU_INVALID_VALUE, "empty, or pinned");
  add(&on_host, (Address)data, data, bytes)->registered = true;
  return CU_OK;
}

int cuMemHostUnregister(char *data) {
  ENTER_IN_CONTEXT;
  return release(&on_host, (Address)data, true, __func__);
}

int cuMemHostGetDevicePointer_v2(Address *address, char *data, unsigned flags) {
  ENTER_IN_CONTEXT;
  REQUIRE(find_allocation((Address)data, 0), CU_INVALID_VALUE, "it is not pinned");
  *address = (Address)data;
  return CU_OK;
}

int cuMemGetAddressRange_v2(Address *base, size_t *bytes, Address address) {
  ENTER_IN_CONTEXT;
  Allocation *home = find_allocation(address, 0);
  if (!home) return CU_NOT_FOUND;
  if (base) *base = home->address;
  if (bytes) *bytes = home->bytes;
  return CU_OK;
}

static int describe(void *value, int attribute, Address address, const Allocation *home) {
  enum { CONTEXT = 1, TYPE, DEVICE_POINTER, BUFFER_ID = 7, MANAGED, ORDINAL, START = 11, SIZE };
  enum { HOST = 1, DEVICE = 2, NO_ORDINAL = -2 };
  bool owned = home && !knob("poolMemory", home->context->device);
  switch (attribute) {
    case CONTEXT: *(Context **)value = owned ? home->context : NULL; break;
    case TYPE: *(unsigned *)value = !home ? 0 : home->on_host ? HOST : DEVICE; break;
    case DEVICE_POINTER: *(Address *)value = home ? address : 0; break;
    case BUFFER_ID: *(unsigned long long *)value = home ? home->id : 0; break;
    case MANAGED: *(unsigned *)value = 0; break;
    case ORDINAL: *(int *)value = home ? home->context->device : NO_ORDINAL; break;
    case START: *(Address *)value = home ? home->address : 0; break;
    case SIZE: *(size_t *)value = home ? home->bytes : 0; break;
    default: return misuse(CU_INVALID_VALUE, __func__, "the double lacks attribute %d", attribute);
  }
  return CU_OK;
}

int cuPointerGetAttribute(void *value, int attribute, Address address) {
  ENTER;
  Allocation *home = find_allocation(address, 0);
  return home ? describe(value, attribute, address, home) : CU_INVALID_VALUE;
}

/* Unlike the call for one attribute, this gives defaults for an address that it does not know. */
int cuPointerGetAttributes(unsigned count, int *attributes, void **values, Address address) {
  ENTER;
  int result = CU_OK;
  for (unsigned i = 0; i < count && !result; i++) {
    result = describe(values[i], attributes[i], address, find_allocation(address, 0));
  }
  return result;
}
