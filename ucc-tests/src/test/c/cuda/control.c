/* The lock, and what a test sees and sets: counters, knobs, injected errors and misuses. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "double.h"

enum { MAX_ENTRIES = 512 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Entry entries[MAX_ENTRIES];
static int entry_count;
static char misuses[4096];

int take_lock(void) { return pthread_mutex_lock(&mutex); }

void drop_lock(int *unused) { pthread_mutex_unlock(&mutex); }

Entry *entry(const char *name) {
  char plain[sizeof entries->name] = {0};
  memcpy(plain, name, strcspn(name, "_") % sizeof plain); /* Leaves out "_v2". */
  for (int i = 0; i < entry_count; i++) {
    if (strcmp(entries[i].name, plain) == 0) return &entries[i];
  }
  if (entry_count == MAX_ENTRIES) abort();
  strcpy(entries[entry_count].name, plain);
  return &entries[entry_count++];
}

long knob(const char *name, int device) { return entry(name)->values[device]; }

/* Notes that a resource was made or released. */
void tally(const char *kind, long change) {
  entry(kind)->count += change;
  entry("created")->count += change > 0;
}

int misuse(int code, const char *function, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  size_t used = strlen(misuses);
  if (used + 2 * sizeof text < sizeof misuses) {
    snprintf(misuses + used, sizeof misuses - used, "%s: %s\n", function, text);
  }
  if (getenv("DOUBLES_PRINT_MISUSES")) fprintf(stderr, "misuse of %s: %s\n", function, text);
  return code;
}

long double_count(const char *name) {
  LOCK;
  return entry(name)->count;
}

/* A device below 0 stands for all, and for threads with no context. */
void double_set(const char *name, int device, long value) {
  LOCK;
  for (int i = 0; i <= DEVICES; i++) {
    if (device < 0 || device == i) entry(name)->values[i] = value;
  }
}

void double_reset(void) {
  LOCK;
  for (int i = 0; i < entry_count; i++) memset(entries[i].values, 0, sizeof entries[i].values);
}

/* Returns the misuses since the last call, one a line. The text lasts until the next call. */
const char *double_take_misuses(void) {
  static char taken[sizeof misuses];
  LOCK;
  strcpy(taken, misuses);
  misuses[0] = 0;
  return taken;
}
