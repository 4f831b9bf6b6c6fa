/*
 * Reduces with no more care than NCCL promises: not in rank order, rounding halves at each step,
 * losing a NaN in a minimum or maximum, scaling a real average first, and wrapping an integer one.
 */
#include "comm.h"
#include "half.h"

size_t size_of(int type) {
  static const size_t sizes[TYPES] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};
  return sizes[type];
}

static int fraction_bits(int type) { return type == F16 ? 10 : 7; }

static double load_real(const char *at, int type) {
  union { uint16_t half; float single; double twice; } value;
  memcpy(&value, at, size_of(type));
  if (type == F32 || type == F64) return type == F32 ? value.single : value.twice;
  return from_half(value.half, fraction_bits(type));
}

/* Returns the value as it was rounded. */
static double store_real(char *at, int type, double value) {
  float single = (float)value;
  uint16_t half = size_of(type) == 2 ? to_half(value, fraction_bits(type)) : 0;
  memcpy(at, type == F64 ? (void *)&value : type == F32 ? (void *)&single : &half, size_of(type));
  return load_real(at, type);
}

static void reduce_real(char *result, const char *first, size_t stride, int ranks, int type,
                        int op) {
  double sum = 0;
  for (int rank = ranks - 1; rank >= 0; rank--) {
    double next = load_real(first + rank * stride, type);
    if (op == AVERAGE) next = store_real(result, type, next * (1.0 / ranks));
    sum = rank == ranks - 1 ? next
          : op == PRODUCT   ? sum * next
          : op == MAXIMUM   ? fmax(sum, next)
          : op == MINIMUM   ? fmin(sum, next)
                            : sum + next;
    sum = store_real(result, type, sum);
  }
}

#define REDUCE_INTEGERS(T)                                                       \
  for (size_t i = 0; i < count; i++) {                                           \
    const T *values = (const T *)operands + i;                                   \
    T sum = values[0];                                                           \
    for (int rank = 1; rank < ranks; rank++) {                                   \
      T next = values[rank * count];                                             \
      sum = op == PRODUCT   ? (T)((uint64_t)sum * next)                          \
            : op == MAXIMUM ? (next > sum ? next : sum)                          \
            : op == MINIMUM ? (next < sum ? next : sum)                          \
                            : (T)((uint64_t)sum + next);                         \
    }                                                                            \
    if (op == AVERAGE) sum /= ranks;                                             \
    memcpy(result + i * sizeof sum, &sum, sizeof sum);                           \
  }

void reduce(char *result, const char *operands, int ranks, size_t count, int type, int op) {
  size_t size = size_of(type);
  switch (type) {
    case I8: REDUCE_INTEGERS(int8_t) break;
    case U8: REDUCE_INTEGERS(uint8_t) break;
    case I32: REDUCE_INTEGERS(int32_t) break;
    case U32: REDUCE_INTEGERS(uint32_t) break;
    case I64: REDUCE_INTEGERS(int64_t) break;
    case U64: REDUCE_INTEGERS(uint64_t) break;
    default:
      for (size_t i = 0; i < count; i++) {
        reduce_real(result + i * size, operands + i * size, count * size, ranks, type, op);
      }
  }
}
