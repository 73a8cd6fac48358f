// The IEEE operations that the routines are made of, for float and double alike. These files are compiled to bitcode
// with no standard library, and without contraction: an operation is fused only where it says `fma`.
#pragma once

#include "math/routines/Constants.h"

#include <stdint.h>

namespace lanework::routines {

template <typename Real>
struct Format;

template <>
struct Format<float> {
  using Bits = uint32_t;
  using SignedBits = int32_t;
  static constexpr int fractionBits = 23, bias = 127;
};

template <>
struct Format<double> {
  using Bits = uint64_t;
  using SignedBits = int64_t;
  static constexpr int fractionBits = 52, bias = 1023;
};

template <typename Real>
using Bits = typename Format<Real>::Bits;
template <typename Real>
constexpr int fractionBits = Format<Real>::fractionBits;
template <typename Real>
constexpr Bits<Real> fractionMask = (Bits<Real>(1) << fractionBits<Real>)-1;
template <typename Real>
constexpr int signPlace = 8 * sizeof(Real) - 1;
template <typename Real>
constexpr bool isDouble = sizeof(Real) == sizeof(double);
template <typename Real>
constexpr Real infinity = __builtin_inff();
template <typename Real>
constexpr Real notANumber = __builtin_nanf("");

template <typename Real>
constexpr Bits<Real> bitsOf(Real x) {
  return __builtin_bit_cast(Bits<Real>, x);
}

template <typename Real>
constexpr Real fromBits(Bits<Real> bits) {
  return __builtin_bit_cast(Real, bits);
}

template <typename Real>
constexpr Real powerOfTwo(int exponent) {
  return fromBits<Real>(Bits<Real>(exponent + Format<Real>::bias) << fractionBits<Real>);
}

/// Adding this rounds a small number to an integer, which then lies in the low bits of the sum.
template <typename Real>
constexpr Real rounder = Real(1.5) * powerOfTwo<Real>(fractionBits<Real>);

template <typename Real>
Real fma(Real a, Real b, Real c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <typename Real>
Real abs(Real x) {
  return __builtin_elementwise_abs(x);
}

template <typename Real>
Real rint(Real x) {
  return __builtin_elementwise_rint(x);
}

template <typename Real>
Real copySign(Real magnitude, Real sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}

/// Keeps a NaN, and is one instruction on x86.
template <typename Real>
Real atMost(Real x, Real limit) {
  return x > limit ? limit : x;
}

template <typename Real>
Real atLeast(Real x, Real limit) {
  return x < limit ? limit : x;
}

/// -x if the lowest bit of `count` is set.
template <typename Real>
Real negateIfOdd(Real x, Bits<Real> count) {
  return fromBits<Real>(bitsOf(x) ^ count << signPlace<Real>);
}

/// -x if `sign` is negative or -0.
template <typename Real>
Real timesSignOf(Real x, Real sign) {
  return negateIfOdd(x, bitsOf(sign) >> signPlace<Real>);
}

/// Horner's rule over the coefficients First, First + Step..., lowest power first.
template <int Step = 1, int First = 0, typename Real, int Count>
Real polynomial(Real x, const Real (&coefficients)[Count]) {
  if constexpr (First + Step >= Count)
    return coefficients[First];
  else
    return fma(polynomial<Step, First + Step>(x, coefficients), x, coefficients[First]);
}

} // namespace lanework::routines
