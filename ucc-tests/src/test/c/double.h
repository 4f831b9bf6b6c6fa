/*
 * What the test doubles of libcuda and libnccl share. One lock guards all their state.
 *
 * They are stricter than the real libraries: where a manual leaves something undefined, they note
 * a misuse, which fails the test.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 4, NO_DEVICE = DEVICES };

enum {
  CU_OK = 0,
  CU_INVALID_VALUE = 1,
  CU_OUT_OF_MEMORY = 2,
  CU_NOT_INITIALIZED = 3,
  CU_INVALID_DEVICE = 101,
  CU_INVALID_CONTEXT = 201,
  CU_PEER_UNSUPPORTED = 217,
  CU_INVALID_PTX = 218,
  CU_INVALID_HANDLE = 400,
  CU_NOT_FOUND = 500,
  CU_NOT_READY = 600,
  CU_PEER_ALREADY_ENABLED = 704,
  CU_PEER_NOT_ENABLED = 705,
  CU_CAPTURE_UNSUPPORTED = 900,
  CU_CAPTURE_INVALIDATED = 901,
  CU_CAPTURE_IMPLICIT = 906,
  CU_UNKNOWN = 999,
};

typedef unsigned long long Address;
typedef struct Stream Stream;

typedef struct {
  int device;
  int retained;
  bool peers[DEVICES];
  Stream *legacy;
  Stream *streams;
  /* How many of NCCL's kernels, of any communicator. */
  uint64_t kernels_launched, kernels_ended;
} Context;

/* Work in a stream, from malloc. The stream calls run until it returns true, and then frees it. */
typedef struct Work {
  struct Work *next;
  bool (*run)(struct Work *);
} Work;

struct Stream {
  int magic;
  Context *context;
  bool non_blocking;
  bool capturing, spoiled;
  /* How many NCCL calls are "in progress", and so have yet to put their work here. */
  int promised;
  Work *head, *tail;
  uint64_t queued, done;
  Stream *next_in_context, *next_busy;
};

/* control.c: the lock, counters, injections and misuses. */

/* A function, a knob or a gauge. A function's value is the error that it is told to return. */
typedef struct {
  char name[48];
  long count;
  long values[DEVICES + 1];
} Entry;

int take_lock(void);
void drop_lock(int *unused);
Entry *entry(const char *name);
long knob(const char *name, int device);
void tally(const char *kind, long change);
int misuse(int code, const char *function, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define LOCK __attribute__((cleanup(drop_lock))) int lock_ = take_lock()
#define REQUIRE(condition, code, ...) \
  if (!(condition)) return misuse(code, __func__, __VA_ARGS__)

/* Starts a function: locks until it returns, counts the call, and returns an injected error. */
#define ENTER_ON(device)                  \
  LOCK;                                   \
  static Entry *entry_;                   \
  if (!entry_) entry_ = entry(__func__);  \
  entry_->count++;                        \
  if (entry_->values[device]) return (int)entry_->values[device]

#define ENTER                 \
  ENTER_ON(current_device()); \
  if (!initialised) return CU_NOT_INITIALIZED

#define ENTER_IN_CONTEXT \
  ENTER;                 \
  REQUIRE(current_context(), CU_INVALID_CONTEXT, "no context is current on this thread")

/* contexts.c */
extern bool initialised;
Context *current_context(void);
int current_device(void);
size_t max_pitch(int device);
bool is_context(const Context *context);

/* scheduler.c */
void enqueue(Stream *stream, Work *work);
void enqueue_wait(Stream *stream, Stream *other, uint64_t mark);
void run_streams(void);
bool wait_until(bool (*reached)(void *), void *argument);
int drain_stream(Stream *stream, const char *function);
int drain_context(Context *context, const char *function);

/* streams.c */
Stream *new_stream(Context *context, bool non_blocking);
Stream *find_stream(void *handle, Context *context);

#define STREAM(name, handle)                            \
  Stream *name = find_stream(handle, current_context()); \
  REQUIRE(name, CU_INVALID_HANDLE, "%p is no stream", (void *)(handle))

/* captures.c */
bool spoils_capture(Stream *stream);
bool spoils_captures(void);

/* For a call that a capture forbids in the whole process, unless this thread's mode is relaxed. */
#define UNSAFE_IN_CAPTURE \
  REQUIRE(!spoils_captures(), CU_CAPTURE_UNSUPPORTED, "it spoils the capture of a graph")

/* memory.c */
typedef struct Allocation {
  struct Allocation *next;
  Address address;
  size_t bytes;
  char *data;
  Context *context;
  bool on_host, registered;
  unsigned long long id;
} Allocation;

/* Returns the device or pinned allocation that holds a whole range, or NULL. */
Allocation *find_allocation(Address address, size_t bytes);
char *data_at(Address address, size_t bytes);
