/* Checks libnccl's calls, and turns them into transfers. A group belongs to its thread. */
#include "comm.h"

static _Thread_local int group_depth;
static _Thread_local int group_error;
static _Thread_local Kernel *planned;

/* Ends a call. Outside a group, that launches what is planned. */
static int conclude(int error) {
  group_error = group_error ? group_error : error;
  if (group_depth > 0) return error;
  Kernel *kernel = planned;
  error = group_error;
  planned = NULL;
  group_error = NCCL_OK;
  if (kernel && !error) return launch(kernel);
  for (int i = 0; kernel && i < kernel->reduction_count; i++) free(kernel->reductions[i].operands);
  free(kernel);
  return error;
}

static int begin(const char *function, Comm *comm, void *handle, int type, int op, int rank) {
  Stream *stream = find_stream(handle, comm->context);
  const char *fault = NULL;
  if (comm->error) return comm->error;
  if (comm->phase != READY) {
    fault = "the communicator is in progress, or finalized";
  } else if (current_context() != comm->context) {
    fault = "the communicator's context is not current on this thread";
  } else if (!stream || stream->context != comm->context) {
    fault = "the stream is not on the communicator's device";
  } else if (type < 0 || type >= TYPES || op < 0 || op >= OPERATORS || rank < 0 ||
             rank >= comm->size) {
    fault = "a bad type, operator or rank";
  } else if (planned && (planned->comm != comm || planned->stream != stream ||
                         planned->reduction_count == MAX_RANKS ||
                         planned->transfer_count > 3 * MAX_RANKS * MAX_RANKS)) {
    fault = "the double takes one communicator, one stream and few calls in a group";
  }
  if (fault) return misuse(NCCL_INVALID_ARGUMENT, function, "%s", fault);
  if (!planned) {
    planned = calloc(1, sizeof *planned);
    planned->comm = comm;
    planned->stream = stream;
  }
  return NCCL_OK;
}

#define BEGIN(op, rank)                                              \
  ENTER_COMM(comm);                                                  \
  int error = begin(__func__, comm, stream, type, op, rank);         \
  if (error) return conclude(error);                                 \
  size_t bytes = count * size_of(type)

#define CHECK(condition, text) \
  if (!(condition)) return conclude(misuse(NCCL_INVALID_ARGUMENT, __func__, text))

#define CHECK_BUFFER(address, bytes)                                                             \
  CHECK(is_on_device(comm, address, bytes), "a buffer is not all on the communicator's device"); \
  CHECK(address % size_of(type) == 0, "a buffer is not aligned to its type")

/* Buffers may overlap only in the one way that NCCL calls in place. */
#define CHECK_OVERLAP(part, part_bytes, whole, whole_bytes, offset)                      \
  CHECK(part == whole + offset || part + part_bytes <= whole || whole + whole_bytes <= part, \
        "the buffers overlap, but not as in place")

static bool is_on_device(Comm *comm, Address address, size_t bytes) {
  Allocation *home = find_allocation(address, bytes);
  return bytes == 0 || (home && !home->on_host && home->context == comm->context);
}

static void plan(bool sends, int peer, Address address, size_t bytes) {
  planned->transfers[planned->transfer_count++] = (Transfer){peer, sends, address, bytes};
}

static void plan_reduction(Address result, size_t count, int type, int op) {
  size_t bytes = count * size_of(type);
  int ranks = planned->comm->size;
  planned->reductions[planned->reduction_count++] =
      (struct Reduction){result, count, type, op, planned->transfer_count, malloc(ranks * bytes)};
  for (int peer = 0; peer < ranks; peer++) plan(false, peer, 0, bytes);
}

int ncclGroupStart(void) {
  ENTER_ON(current_device());
  group_depth++;
  return NCCL_OK;
}

int ncclGroupEnd(void) {
  LOCK;
  entry(__func__)->count++;
  REQUIRE(group_depth > 0, NCCL_INVALID_USAGE, "this thread has started no group");
  group_depth--;
  return conclude(knob(__func__, current_device()));
}

int ncclSend(Address from, size_t count, int type, int peer, Comm *comm, void *stream) {
  BEGIN(SUM, peer);
  CHECK(group_depth > 0, "a send outside a group may deadlock");
  CHECK_BUFFER(from, bytes);
  plan(true, peer, from, bytes);
  return conclude(NCCL_OK);
}

int ncclRecv(Address to, size_t count, int type, int peer, Comm *comm, void *stream) {
  BEGIN(SUM, peer);
  CHECK(group_depth > 0, "a receive outside a group may deadlock");
  CHECK_BUFFER(to, bytes);
  for (int i = 0; i < planned->transfer_count; i++) {
    Transfer *other = &planned->transfers[i];
    CHECK(!bytes || !other->bytes || (other->peer == comm->rank && peer == comm->rank) ||
              to + bytes <= other->address || other->address + other->bytes <= to,
          "it overwrites a buffer of another call in its group");
  }
  plan(false, peer, to, bytes);
  return conclude(NCCL_OK);
}

int ncclBroadcast(Address from, Address to, size_t count, int type, int root, Comm *comm,
                  void *stream) {
  BEGIN(SUM, root);
  CHECK_BUFFER(to, bytes);
  if (comm->rank == root) {
    CHECK_BUFFER(from, bytes);
    CHECK_OVERLAP(from, bytes, to, bytes, 0);
    for (int peer = 0; peer < comm->size; peer++) plan(true, peer, from, bytes);
  }
  plan(false, root, to, bytes);
  return conclude(NCCL_OK);
}

int ncclAllGather(Address from, Address to, size_t count, int type, Comm *comm, void *stream) {
  BEGIN(SUM, 0);
  CHECK_BUFFER(from, bytes);
  CHECK_BUFFER(to, comm->size * bytes);
  CHECK_OVERLAP(from, bytes, to, comm->size * bytes, comm->rank * bytes);
  for (int peer = 0; peer < comm->size; peer++) {
    plan(true, peer, from, bytes);
    plan(false, peer, to + peer * bytes, bytes);
  }
  return conclude(NCCL_OK);
}

int ncclReduce(Address from, Address to, size_t count, int type, int op, int root, Comm *comm,
               void *stream) {
  BEGIN(op, root);
  CHECK_BUFFER(from, bytes);
  plan(true, root, from, bytes);
  if (comm->rank == root) {
    CHECK_BUFFER(to, bytes);
    CHECK_OVERLAP(from, bytes, to, bytes, 0);
    plan_reduction(to, count, type, op);
  }
  return conclude(NCCL_OK);
}

int ncclAllReduce(Address from, Address to, size_t count, int type, int op, Comm *comm,
                  void *stream) {
  BEGIN(op, 0);
  CHECK_BUFFER(from, bytes);
  CHECK_BUFFER(to, bytes);
  CHECK_OVERLAP(from, bytes, to, bytes, 0);
  for (int peer = 0; peer < comm->size; peer++) plan(true, peer, from, bytes);
  plan_reduction(to, count, type, op);
  return conclude(NCCL_OK);
}

int ncclReduceScatter(Address from, Address to, size_t count, int type, int op, Comm *comm,
                      void *stream) {
  BEGIN(op, 0);
  CHECK_BUFFER(from, comm->size * bytes);
  CHECK_BUFFER(to, bytes);
  CHECK_OVERLAP(to, bytes, from, comm->size * bytes, comm->rank * bytes);
  for (int peer = 0; peer < comm->size; peer++) plan(true, peer, from + peer * bytes, bytes);
  plan_reduction(to, count, type, op);
  return conclude(NCCL_OK);
}
