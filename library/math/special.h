// Hyperbolic, error and gamma functions. The rarely used ones are libclc's (build/libclc.rs).

PURE T __libclc_asinh(T), __libclc_acosh(T), __libclc_atanh(T), __libclc_lgamma(T);

OUTLINED T accurate_asinh(T x) { return __libclc_asinh(x); }
OUTLINED T accurate_acosh(T x) { return __libclc_acosh(x); }
OUTLINED T accurate_atanh(T x) { return __libclc_atanh(x); }

// libclc's overflows for tiny negative numbers. There lgamma is -log|x|, so x can be scaled.
OUTLINED T accurate_lgamma(T x) {
  bool tiny = is_finite_nonzero(x) && exponent(x) < -60;
  T y = __libclc_lgamma(tiny ? mantissa(x) * 0x1p-60f : x);
  return x == -INF ? INF : tiny ? madd((T)(exponent(x) + 60), -LN2, y) : y;
}

// (e^a + sign e^-a) / 2 for a >= 0. libclc's would index their tables out of bounds for a large a.
HELPER T hyperbolic(T a, T sign) {
  T rounded = rounded_exponent(a, LOG2E), r = exp_rest(a, rounded);
  T h = scale(madd(r * r, expm1_polynomial(r), r) + 1, rounded - 1);
  return madd(reciprocal(MIN(h, (T)0x1p60f)), sign / 4, h);
}

OUTLINED T accurate_cosh(T x) { return x == 0 ? 1 : hyperbolic(ABS(x), 1); }

OUTLINED T accurate_sinh(T x) {
  T a = ABS(x), z = a * a;
  return COPYSIGN(a < 1 ? madd(a * z, sinh_polynomial(z), a) : hyperbolic(a, -1), x);
}

#if DIGITS == 24
HELPER float accurate_tanh(float x) {
  // From 1 on the quotient is under a quarter, which shrinks the device's errors.
  float a = ABS(x), z = a * a, e = __vulcl_glsl_Exp2(MIN(a, 10.0f) * (2 * LOG2E));
  return COPYSIGN(a >= 1 ? madd(reciprocal(e + 1), -2.0f, 1.0f) : madd(a * z, tanh_polynomial(z), a), x);
}

HELPER float accurate_erf(float x) {
  float tail = __vulcl_glsl_Exp2(erf_tail_polynomial(MIN(ABS(x), 4.0f)));
  return ABS(x) >= 1 ? COPYSIGN(1 - tail, x) : x * erf_polynomial(x * x);
}

OUTLINED float accurate_erfc(float x) {
  // erfc(10.2) rounds to zero. NaN survives in t.
  float a = MIN(ABS(x), 10.2f), t = reciprocal(ABS(x) + 2), square = a * a;
  // 2^n is made 2^32 too large, to stay normal. The polynomial undoes that, and LOG2E's rounding.
  float rounder = ROUNDER + BIAS + 32, rounded = madd(square, -LOG2E, rounder);
  float r = ordered_madd(product_error(a, a, square), -LOG2E, cancelling_madd(square, -LOG2E, rounder - rounded));
  float y = t * erfc_polynomial(a * t) * __vulcl_glsl_Exp2(r) * as_float(as_uint(rounded) << TOP_SHIFT);
  return x < 0 ? 2 - y : y;
}
#else
PURE double __libclc_tanh(double), __libclc_erf(double), __libclc_erfc(double);

OUTLINED double accurate_tanh(double x) { return __libclc_tanh(x); }
// libclc's loses the sign of zero.
OUTLINED double accurate_erf(double x) { return COPYSIGN(__libclc_erf(x), x); }
OUTLINED double accurate_erfc(double x) { return __libclc_erfc(x); }
#endif

BUILTIN T erf(T x) { return accurate_erf(x); }
BUILTIN T erfc(T x) { return accurate_erfc(x); }

HELPER bool is_negative_integer(T x) { return x <= -1 && FLOOR(x) == x; }

BUILTIN T lgamma(T x) { return accurate_lgamma(x); }

BUILTIN T lgamma_r(T x, int *sign) {
  bool has_sign = magnitude_bits(x) - 1 < INFINITY_BITS && !is_negative_integer(x);
  *sign = !has_sign ? 0 : is_negative(x) && !is_odd(TRUNC(x)) ? -1 : 1;
  return accurate_lgamma(x);
}

// For |x| < 8: the recurrence leads to 1 + f, by factors that are exact.
HELPER T gamma_by_recurrence(T x) {
  T n = RINT(x), f = x - n, inverse = madd(f, gamma_polynomial(f), (T)1), product = n < 1 ? x : 1;
  for (T k = n < 1 ? n + 1 : 1; k < (n < 1 ? 1 : n); k++) product *= f + k;
  return (n < 1 ? 1 : product) / (n < 1 ? product * inverse : inverse);
}

// For |x| >= 8: Stirling's formula, reflected for a negative x.
HELPER T gamma_by_stirling(T x) {
  T a = MIN(ABS(x), (T)200);
  T2 l = extended_log2(a);
  T high = l.x - LOG2E, low = ((l.x - high) - LOG2E) + (l.y - LOG2E_LOW);
  T2 parts = split_product(a - 0.5f, (T2)(high, low));
  T p = rough_exp2(parts.y) * stirling_polynomial(reciprocal(a));
  int n = low_word(parts.x) - low_word(EXP_ROUNDER);
  return ldexp(x < 0 ? PI / (a * accurate_sinpi(x) * p) : p, x < 0 ? -n : n);
}

OUTLINED T accurate_tgamma(T x) {
  if (x != x || is_negative_integer(x)) return QUIET_NAN;
  return ABS(x) < 8 ? gamma_by_recurrence(x) : gamma_by_stirling(x);
}

BUILTIN T tgamma(T x) { return accurate_tgamma(x); }
