/* Puts libnccl's work into streams, and runs it there. */
#include "comm.h"

/* A non-blocking launch is "in progress", on a thread of NCCL's. With one rank, every so many. */
enum { SLOW_LAUNCH_PERIOD = 5, LAUNCH_POLLS = 2 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void move(Comm *comm, Transfer *transfer, char *data) {
  bool sends = transfer->sends;
  Pipe *pipe = sends ? &comm->clique->pipes[comm->rank][transfer->peer]
                     : &comm->clique->pipes[transfer->peer][comm->rank];
  _Atomic size_t *position = sends ? &pipe->written : &pipe->read;
  size_t held = pipe->written - pipe->read;
  size_t at = *position % PIPE_BYTES;
  size_t bytes = least(least(sends ? PIPE_BYTES - held : held, PIPE_BYTES - at),
                       transfer->bytes - transfer->moved);
  data += transfer->moved;
  memcpy(sends ? pipe->bytes + at : data, sends ? data : pipe->bytes + at, bytes);
  *position += bytes;
  transfer->moved += bytes;
  entry("movedBytes")->count += bytes;
}

static char *memory_of(Kernel *kernel, int index) {
  Transfer *transfer = &kernel->transfers[index];
  if (transfer->address) return data_at(transfer->address, transfer->bytes);
  struct Reduction *reduction = &kernel->reductions[kernel->reduction_count - 1];
  while (reduction->first_transfer > index) reduction--;
  return reduction->operands + transfer->peer * transfer->bytes;
}

/* Advances the first open transfer of each pipe, and returns whether all are complete. */
static bool move_all(Kernel *kernel) {
  bool taken[2][MAX_RANKS] = {0};
  bool complete = true;
  for (int i = 0; i < kernel->transfer_count; i++) {
    Transfer *transfer = &kernel->transfers[i];
    if (transfer->moved == transfer->bytes || taken[transfer->sends][transfer->peer]) continue;
    char *data = memory_of(kernel, i);
    if (!data) return misuse(true, "a NCCL kernel", "its memory was freed before it ended");
    move(kernel->comm, transfer, data);
    if (transfer->moved < transfer->bytes) {
      taken[transfer->sends][transfer->peer] = true;
      complete = false;
    }
  }
  return complete;
}

static bool run_kernel(Work *work) {
  Kernel *kernel = (Kernel *)work;
  Comm *comm = kernel->comm;
  Context *context = comm->context;
  bool queued = knob("oneKernel", context->device) && context->kernels_ended < kernel->place_on_device;
  bool stuck = comm->error || queued || knob("hangKernels", context->device);
  if (!comm->aborted && (stuck || kernel->number != comm->ended || !move_all(kernel))) return false;
  for (int i = 0; i < kernel->reduction_count; i++) {
    struct Reduction *each = &kernel->reductions[i];
    char *result = data_at(each->result, each->count * size_of(each->type));
    if (result && !comm->aborted) {
      reduce(result, each->operands, comm->size, each->count, each->type, each->op);
    }
    free(each->operands);
  }
  comm->ended++;
  context->kernels_ended++;
  return true;
}

void finish_launch(Comm *comm) {
  Kernel *kernel = comm->launching;
  kernel->work.run = run_kernel;
  kernel->number = comm->launched++;
  kernel->place_on_device = comm->context->kernels_launched++;
  kernel->stream->promised--;
  enqueue(kernel->stream, &kernel->work);
  comm->phase = READY;
}

int launch(Kernel *kernel) {
  Comm *comm = kernel->comm;
  comm->launching = kernel;
  comm->phase = LAUNCHING;
  kernel->stream->promised++;
  bool slow = comm->size > 1 || comm->launched % SLOW_LAUNCH_PERIOD == 0 ||
              knob("hangLaunch", comm->context->device);
  if (comm->blocking || !slow) {
    finish_launch(comm);
    return NCCL_OK;
  }
  comm->polls_left = LAUNCH_POLLS;
  return NCCL_IN_PROGRESS;
}
