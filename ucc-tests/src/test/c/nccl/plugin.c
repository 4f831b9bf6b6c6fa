/* A network plugin whose library takes SIGSEGV. Where a real one aborts, this one only counts. */
#include <signal.h>

#include "comm.h"

enum { UCX = 1, OTHER = 2 };

static struct sigaction replaced;
static Entry *faults;

static void handle(int signal, siginfo_t *info, void *context) {
  faults->count++;
  replaced.sa_sigaction(signal, info, context);
}

void load_plugin(int device) {
  const char *signals = getenv("UCX_ERROR_SIGNALS");
  long kind = knob("plugin", device);
  struct sigaction current;
  sigaction(SIGSEGV, NULL, &current);
  if (current.sa_sigaction == handle || !(kind == OTHER || (kind == UCX && (!signals || *signals)))) {
    return;
  }
  faults = entry("foreignFaults");
  entry("foreignHandlers")->count++;
  replaced = current;
  current.sa_sigaction = handle;
  sigaction(SIGSEGV, &current, NULL);
}
