/* 16-bit reals: a sign, an exponent, and so many bits of fraction. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline double from_half(uint16_t bits, int fraction) {
  int top = (1 << (15 - fraction)) - 1;
  int exponent = (bits & 0x7fff) >> fraction;
  int digits = bits & ((1 << fraction) - 1);
  double size = exponent == top ? (digits ? NAN : INFINITY)
                : exponent      ? ldexp(digits + (1 << fraction), exponent - top / 2 - fraction)
                                : ldexp(digits, 1 - top / 2 - fraction);
  return bits & 0x8000 ? -size : size;
}

static inline uint16_t to_half(double value, int fraction) {
  if (isnan(value)) return 0x7fff;
  int top = (1 << (15 - fraction)) - 1;
  double size = fmin(fabs(value), ldexp(1, top / 2 + 1));
  int exponent = size < ldexp(1, 1 - top / 2) ? 1 : ilogb(size) + top / 2;
  int digits = (int)rint(ldexp(size, fraction + top / 2 - exponent));
  return (signbit(value) ? 0x8000 : 0) | (((exponent - 1) << fraction) + digits);
}
