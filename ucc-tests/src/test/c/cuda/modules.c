/*
 * libcuda's modules. The double interprets their PTX, one thread after another. It knows one entry
 * a module, parameters of 64 bits, and the instructions in the table below.
 */
#include <stdio.h>

#include "double.h"
#include "half.h"

enum { MAX_NAMES = 64, MAX_INSTRUCTIONS = 64, MAX_PARAMETERS = 8, NONE = -1 };

/* The first slots of a module. */
enum { BLOCK, WIDTH, THREAD, FIRST_PARAMETER };

enum Operation {
  MOVE, LOAD, STORE, ADD, ADD_F32, ADD_F64, MULTIPLY, MULTIPLY_ADD, SHIFT_LEFT, SHIFT_RIGHT, AND,
  IS_AT_LEAST, IS_NAN, FROM_F16, TO_F16, BRANCH, RETURN,
};

static const struct Opcode {
  const char *text;
  enum Operation operation;
  int bytes;
} opcodes[] = {
    {"mov.u32", MOVE, 4}, {"mov.b32", MOVE, 4}, {"mov.b64", MOVE, 8}, {"ld.param.u64", MOVE, 8},
    {"ld.u8", LOAD, 1}, {"ld.u16", LOAD, 2}, {"ld.b16", LOAD, 2}, {"ld.u32", LOAD, 4},
    {"ld.f32", LOAD, 4}, {"ld.u64", LOAD, 8}, {"ld.f64", LOAD, 8},
    {"st.u8", STORE, 1}, {"st.u16", STORE, 2}, {"st.b16", STORE, 2}, {"st.u32", STORE, 4},
    {"st.f32", STORE, 4}, {"st.u64", STORE, 8}, {"st.f64", STORE, 8},
    {"add.u32", ADD, 4}, {"add.u64", ADD, 8}, {"add.rn.f32", ADD_F32, 4},
    {"add.rn.f64", ADD_F64, 8}, {"mul.wide.u32", MULTIPLY, 8}, {"mad.lo.u32", MULTIPLY_ADD, 4},
    {"shl.b32", SHIFT_LEFT, 4}, {"shr.u32", SHIFT_RIGHT, 4}, {"and.b32", AND, 4},
    {"setp.ge.u64", IS_AT_LEAST, 1}, {"setp.nan.f32", IS_NAN, 1}, {"cvt.f32.f16", FROM_F16, 4},
    {"cvt.rn.f16.f32", TO_F16, 2}, {"bra", BRANCH, 0}, {"ret", RETURN, 0},
};

typedef union {
  uint64_t bits;
  float single;
  double twice;
} Value;

/* Each register, parameter, number and label has a slot, which an operand names. */
typedef struct {
  Context *context;
  char entry[32];
  int parameters, name_count, length, running;
  char names[MAX_NAMES][32];
  Value slots[MAX_NAMES];
  struct Instruction {
    const struct Opcode *opcode;
    int guard, operands[4];
  } code[MAX_INSTRUCTIONS];
} Module;

typedef struct {
  Work work;
  Module *module;
  unsigned blocks, width;
  uint64_t arguments[MAX_PARAMETERS];
} Grid;

static int slot(Module *module, const char *name) {
  for (int i = 0; i < module->name_count; i++) {
    if (!strcmp(module->names[i], name)) return i;
  }
  if (module->name_count == MAX_NAMES) abort();
  snprintf(module->names[module->name_count], sizeof *module->names, "%s", name);
  module->slots[module->name_count].bits = strtoull(name, NULL, 0);
  return module->name_count++;
}

#define NEXT_WORD(text) strtok_r(text, " \n,[]()", &words)

static bool parse_statement(Module *module, char *text) {
  char *words;
  char *word = NEXT_WORD(text);
  if (word && word[strlen(word) - 1] == ':') {
    word[strlen(word) - 1] = 0;
    module->slots[slot(module, word)].bits = module->length;
    word = NEXT_WORD(NULL);
  }
  if (!word || !strcmp(word, ".reg")) return true;
  if (module->length == MAX_INSTRUCTIONS) return false;
  struct Instruction *made = &module->code[module->length++];
  made->guard = *word == '@' ? slot(module, word + 1) : NONE;
  if (made->guard != NONE) word = NEXT_WORD(NULL);
  for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
    if (!strcmp(word, opcodes[i].text)) made->opcode = &opcodes[i];
  }
  for (int i = 0; i < 4 && (word = NEXT_WORD(NULL)); i++) made->operands[i] = slot(module, word);
  return made->opcode;
}

static bool parse(Module *module, char *text) {
  char *words, *statements;
  slot(module, "%ctaid.x");
  slot(module, "%ntid.x");
  slot(module, "%tid.x");
  char *head = strtok_r(text, "{", &statements);
  for (char *word = NEXT_WORD(head); word; word = NEXT_WORD(NULL)) {
    if (!strcmp(word, ".entry")) {
      snprintf(module->entry, sizeof module->entry, "%s", NEXT_WORD(NULL));
    } else if (!strcmp(word, ".u64")) {
      slot(module, NEXT_WORD(NULL));
      module->parameters++;
    }
  }
  for (char *each; (each = strtok_r(NULL, ";}", &statements));) {
    if (!parse_statement(module, each)) return false;
  }
  return module->parameters <= MAX_PARAMETERS;
}

/* Returns false if the thread leaves its device's memory, or its access is not aligned. */
static bool run_thread(const Module *module, Value *slots) {
  for (const struct Instruction *next = module->code;;) {
    const struct Instruction *at = next++;
    if (at->guard != NONE && !slots[at->guard].bits) continue;
    enum Operation operation = at->opcode->operation;
    int bytes = at->opcode->bytes;
    Value *first = &slots[at->operands[0]];
    Value a = slots[at->operands[1]], b = slots[at->operands[2]], result = {0};
    char *memory = NULL;
    if (operation == LOAD || operation == STORE) {
      Address address = operation == LOAD ? a.bits : first->bits;
      Allocation *home = find_allocation(address, bytes);
      if (!home || home->context != module->context || address % bytes) return false;
      memory = home->data + (address - home->address);
    }
    switch (operation) {
      case MOVE: result = a; break;
      case LOAD: memcpy(&result, memory, bytes); break;
      case STORE: memcpy(memory, &a, bytes); continue;
      case ADD: result.bits = a.bits + b.bits; break;
      case ADD_F32:
        result.single = a.single + b.single;
        if (isnan(result.single)) result.bits = 0x7fffffff; /* A GPU's NaN. */
        break;
      case ADD_F64: result.twice = a.twice + b.twice; break;
      case MULTIPLY: result.bits = a.bits * b.bits; break;
      case MULTIPLY_ADD: result.bits = a.bits * b.bits + slots[at->operands[3]].bits; break;
      case SHIFT_LEFT: result.bits = a.bits << b.bits; break;
      case SHIFT_RIGHT: result.bits = a.bits >> b.bits; break;
      case AND: result.bits = a.bits & b.bits; break;
      case IS_AT_LEAST: result.bits = a.bits >= b.bits; break;
      case IS_NAN: result.bits = isnan(a.single) || isnan(b.single); break;
      case FROM_F16: result.single = from_half(a.bits, 10); break;
      case TO_F16: result.bits = to_half(a.single, 10); break;
      case BRANCH: next = module->code + first->bits; continue;
      case RETURN: return true;
    }
    first->bits = bytes == 8 ? result.bits : result.bits & ((1ull << 8 * bytes) - 1);
  }
}

static bool run_grid(Work *work) {
  Grid *grid = (Grid *)work;
  Module *module = grid->module;
  Value *slots = module->slots;
  module->running--;
  memcpy(slots + FIRST_PARAMETER, grid->arguments, module->parameters * sizeof *slots);
  slots[WIDTH].bits = grid->width;
  for (uint64_t i = 0; i < (uint64_t)grid->blocks * grid->width; i++) {
    slots[BLOCK].bits = i / grid->width;
    slots[THREAD].bits = i % grid->width;
    if (!run_thread(module, slots)) return misuse(true, "a kernel", "it used an illegal address");
  }
  return true;
}

int cuModuleLoadData(Module **made, const char *image) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  Module *module = calloc(1, sizeof *module);
  module->context = current_context();
  char *text = strdup(image);
  bool known = parse(module, text);
  free(text);
  REQUIRE(known, CU_INVALID_PTX, "the double does not know all of this PTX");
  tally("modules", 1);
  *made = module;
  return CU_OK;
}

int cuModuleGetFunction(Module **function, Module *module, const char *name) {
  ENTER_IN_CONTEXT;
  REQUIRE(!strcmp(module->entry, name), CU_NOT_FOUND, "there is no entry %s", name);
  *function = module;
  return CU_OK;
}

int cuLaunchKernel(Module *module, unsigned blocks, unsigned y, unsigned z, unsigned width,
                   unsigned height, unsigned depth, unsigned shared, void *handle,
                   uint64_t **arguments, void **extra) {
  ENTER_IN_CONTEXT;
  STREAM(stream, handle);
  REQUIRE(module->context == current_context() && module->context == stream->context,
          CU_INVALID_HANDLE, "the function is unloaded, or of another context");
  REQUIRE(blocks > 0 && width > 0 && width <= 1024 && y * z * height * depth == 1 && !extra,
          CU_INVALID_VALUE, "a bad grid");
  Grid *grid = malloc(sizeof *grid);
  *grid = (Grid){{.run = run_grid}, module, blocks, width};
  for (int i = 0; i < module->parameters; i++) grid->arguments[i] = *arguments[i];
  module->running++;
  enqueue(stream, &grid->work);
  return CU_OK;
}

/* The record stays, so that a stale handle shows. */
int cuModuleUnload(Module *module) {
  ENTER_IN_CONTEXT;
  UNSAFE_IN_CAPTURE;
  REQUIRE(module->context && !module->running, CU_INVALID_HANDLE, "it is unloaded, or in use");
  module->context = NULL;
  tally("modules", -1);
  return CU_OK;
}
