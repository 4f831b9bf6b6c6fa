/* libnccl's communicators: joining, the state that is polled, and the ways to end. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "comm.h"

#define ID_PREFIX "/nccl-double-"

enum { POLLS = 2, VERSION = 22703 };

typedef struct {
  char name[128];
} Id;

typedef struct {
  size_t size;
  unsigned magic, version;
  int blocking;
} Config;

static const char *last_error = "";

int ncclGetVersion(int *version) {
  ENTER_ON(NO_DEVICE);
  *version = knob("version", NO_DEVICE) ? knob("version", NO_DEVICE) : VERSION;
  return NCCL_OK;
}

const char *ncclGetErrorString(int code) {
  static const char *const texts[] = {
      "no error",         "unhandled cuda error", "unhandled system error", "internal error",
      "invalid argument", "invalid usage",        "remote process exited",  "in progress"};
  return code >= 0 && code <= NCCL_IN_PROGRESS ? texts[code] : "unknown result code";
}

const char *ncclGetLastError(Comm *comm) {
  LOCK;
  return last_error;
}

int ncclGetUniqueId(Id *id) {
  ENTER_ON(current_device());
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  memset(id, 0, sizeof *id);
  snprintf(id->name, sizeof id->name, ID_PREFIX "%x-%lx-%lx", getpid(), now.tv_nsec, entry_->count);
  id->name[sizeof id->name - 1] = '!'; /* Shows that all of an id has travelled. */
  return NCCL_OK;
}

static Clique *map_clique(const char *name) {
  int file = shm_open(name, O_RDWR | O_CREAT, 0600);
  if (file < 0) return NULL;
  void *memory = ftruncate(file, sizeof(Clique))
                     ? MAP_FAILED
                     : mmap(NULL, sizeof(Clique), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return memory == MAP_FAILED ? NULL : memory;
}

static void fail(Comm *comm, int code, const char *text) {
  comm->error = code;
  last_error = text;
}

static void try_to_join(Comm *comm) {
  int device = comm->context->device;
  if (knob("failInit", device)) {
    fail(comm, knob("failInit", device), "the test made init fail");
    return;
  } else if (knob("hangInit", device)) {
    return;
  }
  comm->clique->connected[comm->rank] = getpid();
  comm->clique->devices[comm->rank] = device + 1;
  unsigned taken = 0;
  for (int rank = 0; rank < comm->size; rank++) {
    if (!comm->clique->devices[rank]) return;
    taken |= 1u << comm->clique->devices[rank];
  }
  shm_unlink(comm->name);
  if (__builtin_popcount(taken) < comm->size) {
    fail(comm, NCCL_INVALID_USAGE, "Duplicate GPU detected");
  } else {
    comm->phase = READY;
  }
}

static bool is_quiet(void *argument) {
  Comm *comm = argument;
  return comm->ended == comm->launched;
}

/* Returns a knob, if the communicator is at its first call, in which it connects to its peers. */
static long connects(Comm *comm, const char *name) {
  return comm->launched == 0 && comm->size > 1 ? knob(name, comm->context->device) : 0;
}

static int state_of(Comm *comm) {
  if (comm->error) return comm->error;
  if (comm->polls_left > 0) {
    comm->polls_left--;
  } else if (comm->phase == JOINING) {
    try_to_join(comm);
  } else if (comm->phase == LAUNCHING && connects(comm, "failConnect")) {
    fail(comm, connects(comm, "failConnect"), "the test refused the connection");
  } else if (comm->phase == LAUNCHING && connects(comm, "hangConnect")) {
    return NCCL_IN_PROGRESS;
  } else if (comm->phase == LAUNCHING && !knob("hangLaunch", comm->context->device)) {
    finish_launch(comm);
  } else if (comm->phase == FINALIZING && is_quiet(comm)) {
    comm->clique->connected[comm->rank] = 0;
    comm->phase = FINALIZED;
  } else if (comm->phase == READY && knob("asyncError", comm->context->device)) {
    fail(comm, knob("asyncError", comm->context->device), "the test broke the network");
  }
  if (comm->error) return comm->error;
  return comm->phase == READY || comm->phase == FINALIZED ? NCCL_OK : NCCL_IN_PROGRESS;
}

static bool is_settled(void *comm) { return state_of(comm) != NCCL_IN_PROGRESS; }

/* Returns what a call answers that has begun a new phase. */
static int answer(Comm *comm, const char *function) {
  comm->polls_left = POLLS;
  if (!comm->blocking) return NCCL_IN_PROGRESS;
  if (wait_until(is_settled, comm)) return comm->error;
  return misuse(NCCL_INTERNAL_ERROR, function, "it blocks for ever");
}

int ncclCommInitRankConfig(Comm **made, int size, Id id, int rank, const Config *config) {
  ENTER_ON(current_device());
  REQUIRE(current_context(), NCCL_CUDA_ERROR, "no context is current on this thread");
  REQUIRE(rank >= 0 && rank < size && size <= MAX_RANKS, NCCL_INVALID_ARGUMENT,
          "a bad rank or size");
  REQUIRE(!strncmp(id.name, ID_PREFIX, strlen(ID_PREFIX)) && id.name[sizeof id.name - 1] == '!',
          NCCL_INVALID_ARGUMENT, "the id is not from ncclGetUniqueId");
  REQUIRE(!config || (config->magic == 0xcafebeef && config->size >= 48 &&
                      config->version >= 21400 &&
                      (config->blocking == INT_MIN || (unsigned)config->blocking <= 1)),
          NCCL_INVALID_ARGUMENT, "the config is not initialised");
  load_plugin(current_device());
  Clique *clique = map_clique(id.name);
  if (!clique) return NCCL_SYSTEM_ERROR;
  Comm *comm = *made = malloc(sizeof *comm);
  bool blocking = !config || config->blocking;
  *comm = (Comm){COMM_MAGIC, "", clique, current_context(), rank, size, blocking};
  memcpy(comm->name, id.name, sizeof comm->name - 1);
  tally("communicators", 1);
  return answer(comm, __func__);
}

int ncclCommInitRank(Comm **made, int size, Id id, int rank) {
  return ncclCommInitRankConfig(made, size, id, rank, NULL);
}

int ncclCommGetAsyncError(Comm *comm, int *state) {
  ENTER_COMM(comm);
  *state = state_of(comm);
  if (*state == NCCL_IN_PROGRESS && knob("hideProgress", comm->context->device)) *state = NCCL_OK;
  return NCCL_OK;
}

int ncclCommFinalize(Comm *comm) {
  ENTER_COMM(comm);
  REQUIRE(comm->phase == READY && !comm->error, NCCL_INVALID_ARGUMENT, "it is not ready");
  comm->phase = FINALIZING;
  return answer(comm, __func__);
}

static bool have_peers_left(void *argument) {
  Comm *comm = argument;
  for (int rank = 0; rank < comm->size; rank++) {
    int process = comm->clique->connected[rank];
    if (process && kill(process, 0) == 0) return false;
  }
  return true;
}

/* Waits for the kernels to leave their streams. The record stays, so that a stale handle shows. */
static int end(Comm *comm, const char *function) {
  comm->magic = 0;
  if (!wait_until(is_quiet, comm)) {
    comm->aborted = true;
    misuse(NCCL_OK, function, "it blocks on a kernel that does not end");
  }
  comm->clique->connected[comm->rank] = 0;
  /* Destroying joins the proxy thread, which stays while peers are connected to it. */
  while (!comm->aborted && !wait_until(have_peers_left, comm)) {}
  if (comm->phase == JOINING) shm_unlink(comm->name);
  munmap(comm->clique, sizeof(Clique));
  tally("communicators", -1);
  return NCCL_OK;
}

int ncclCommDestroy(Comm *comm) {
  ENTER_COMM(comm);
  REQUIRE(!comm->error && (comm->phase == READY || comm->phase == FINALIZED), NCCL_INVALID_ARGUMENT,
          "it has failed or is in progress, so it must be aborted");
  return end(comm, __func__);
}

int ncclCommAbort(Comm *comm) {
  ENTER_COMM(comm);
  REQUIRE(is_context(comm->context), NCCL_CUDA_ERROR, "its context has been released");
  comm->aborted = true;
  if (comm->phase == LAUNCHING) finish_launch(comm);
  return end(comm, __func__);
}
