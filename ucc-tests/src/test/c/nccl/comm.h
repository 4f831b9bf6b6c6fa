/* What the files of the libnccl double share. */
#pragma once

#include <stdatomic.h>

#include "double.h"

enum {
  NCCL_OK,
  NCCL_CUDA_ERROR,
  NCCL_SYSTEM_ERROR,
  NCCL_INTERNAL_ERROR,
  NCCL_INVALID_ARGUMENT,
  NCCL_INVALID_USAGE,
  NCCL_REMOTE_ERROR,
  NCCL_IN_PROGRESS,
};

enum { I8, U8, I32, U32, I64, U64, F16, F32, F64, BF16, TYPES };
enum { SUM, PRODUCT, MAXIMUM, MINIMUM, AVERAGE, OPERATORS };
enum { MAX_RANKS = 8, PIPE_BYTES = 1 << 16, COMM_MAGIC = 0x0cc10001 };

/* Bare bytes from one rank to another. So calls that differ hang or give nonsense, as in NCCL. */
typedef struct {
  _Atomic size_t written, read;
  char bytes[PIPE_BYTES];
} Pipe;

/* The memory that a communicator's ranks all map, whether they are threads or processes. */
typedef struct {
  _Atomic int devices[MAX_RANKS]; /* 1 more than the rank's device, or 0 until it joins. */
  _Atomic int connected[MAX_RANKS]; /* The rank's process, until it finalizes or ends. */
  Pipe pipes[MAX_RANKS][MAX_RANKS];
} Clique;

typedef struct Kernel Kernel;

typedef struct {
  int magic;
  char name[64];
  Clique *clique;
  Context *context;
  int rank, size;
  bool blocking;
  enum { JOINING, READY, LAUNCHING, FINALIZING, FINALIZED } phase;
  int error;
  bool aborted;
  /* How many more polls will answer "in progress", at least. */
  int polls_left;
  Kernel *launching;
  uint64_t launched, ended;
} Comm;

typedef struct {
  int peer;
  bool sends;
  Address address; /* 0 for an operand, which goes to the kernel's scratch. */
  size_t bytes, moved;
} Transfer;

/* One call, or a group's calls, as work in a stream. */
struct Kernel {
  Work work;
  Comm *comm;
  Stream *stream;
  uint64_t number, place_on_device;
  int transfer_count;
  Transfer transfers[4 * MAX_RANKS * MAX_RANKS];
  int reduction_count;
  struct Reduction {
    Address result;
    size_t count;
    int type, op, first_transfer;
    char *operands;
  } reductions[MAX_RANKS];
};

static inline int device_of(const Comm *comm) {
  return comm && comm->magic == COMM_MAGIC ? comm->context->device : NO_DEVICE;
}

#define ENTER_COMM(comm)     \
  ENTER_ON(device_of(comm)); \
  REQUIRE(device_of(comm) != NO_DEVICE, NCCL_INVALID_ARGUMENT, "the handle is no communicator")

/* kernels.c */
int launch(Kernel *kernel);
void finish_launch(Comm *comm);

/* plugin.c */
void load_plugin(int device);

/* arithmetic.c */
size_t size_of(int type);
void reduce(char *result, const char *operands, int ranks, size_t count, int type, int op);
