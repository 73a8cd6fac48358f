// e^x and the functions made from it. All write x as k ln 2 + r, take a polynomial in r, and scale by 2^k. Arguments
// are clamped to where the result has already overflowed or vanished, so there is no special case and no branch.
#pragma once

#include "math/routines/Pair.h"

namespace lanework::routines {

/// Beyond this, e^x is infinite and e^-x is zero.
template <typename Real>
constexpr Real expLimit = isDouble<Real> ? 760 : 110;
/// Beyond this, e^-x vanishes beside 1.
template <typename Real>
constexpr Real negligibleLimit = isDouble<Real> ? 40 : 20;

template <typename Real>
Real clampExponent(Real x) {
  return atMost(atLeast(x, -expLimit<Real>), expLimit<Real>);
}

template <typename Real>
struct Octaves {
  static constexpr int twoBiases = 2 * Format<Real>::bias;

  explicit Octaves(Real x) {
    constexpr Real log2OfE = 1 / (Constants<Real>::ln2[0] + Constants<Real>::ln2[1]);
    Real shifted = fma(x, log2OfE, rounder<Real> + twoBiases);
    biasedCount = bitsOf(shifted);
    count = shifted - (rounder<Real> + twoBiases);
    roughRest = fma(count, -Constants<Real>::ln2[0], x);
  }

  Real rest() const { return fma(count, -Constants<Real>::ln2[1], roughRest); }

  /// r + extra, for a tiny `extra`.
  Pair<Real> preciseRest(Real extra = -Real(0)) const {
    return orderedSum(roughRest, fma(count, -Constants<Real>::ln2[1], extra));
  }

  /// x * 2^(k - less), in two steps because the power itself may be out of range.
  Real scale(Real x, unsigned less = 0) const {
    Bits<Real> both = biasedCount - less, first = both >> 1 << fractionBits<Real>;
    return x * fromBits<Real>(first) * fromBits<Real>((both << fractionBits<Real>)-first);
  }

  /// 2^-k, or a negligible number if k is large. k must be above the least exponent.
  Real inversePower() const {
    Real bounded = atMost(count, Real(fractionBits<Real> + 8));
    return fromBits<Real>(bitsOf(rounder<Real> + Format<Real>::bias - bounded) << fractionBits<Real>);
  }

  Real count;             ///< k
  Bits<Real> biasedCount; ///< k + twoBiases, in the low bits.
  Real roughRest;         ///< x - k times the first part of ln 2, exactly.
};

template <typename Real>
Real exp(Real x) {
  Octaves<Real> octaves(clampExponent(x));
  Real r = octaves.rest(), one = 1;
  return octaves.scale(fma(fma(fma(polynomial(r, Constants<Real>::exp), r, Real(0.5)), r, one), r, one));
}

/// addend + e^r - 1, where `addend` is zero or larger than the rest. The terms r and r^2 / 2 are added exactly.
template <typename Real>
Pair<Real> addExpm1(Pair<Real> addend, Pair<Real> r) {
  Pair<Real> halfSquare = exactProduct(r.high, r.high / 2), sum = orderedSum(r.high, halfSquare.high);
  Real small = halfSquare.low + fma(r.low, sum.high, r.low);
  sum.low += fma(r.high * r.high * r.high, polynomial(r.high, Constants<Real>::exp), small);
  return orderedSum(addend, sum);
}

/// e^x with so little error before the last rounding that a result that can be exact is.
template <typename Real>
Real preciseExp(Pair<Real> x) {
  Octaves<Real> octaves(clampExponent(x.high));
  Pair<Real> r = octaves.preciseRest(abs(x.high) < expLimit<Real> ? x.low : 0);
  return octaves.scale(addExpm1<Real>({1, -Real(0)}, r).rounded());
}

/// (e^x - 1) / 2^k, which is 1 - 2^-k + e^r - 1.
template <typename Real>
Pair<Real> unscaledExpm1(const Octaves<Real>& octaves) {
  return addExpm1(exactSum(Real(1), -octaves.inversePower()), octaves.preciseRest());
}

template <typename Real>
Real expm1(Real x) {
  Octaves<Real> octaves(atMost(atLeast(x, -negligibleLimit<Real>), expLimit<Real>));
  return copySign(octaves.scale(unscaledExpm1(octaves).rounded()), x);
}

/// (e^x + sign e^-x) / 2, for x >= 0. With q = sign 4^-k, that is 2^(k - 1) ((1 + q) cosh r + (1 - q) sinh r).
template <typename Real>
Real hyperbolic(Real x, Real sign) {
  Octaves<Real> octaves(atMost(x, expLimit<Real>));
  Pair<Real> r = octaves.preciseRest();
  Real square = r.high * r.high, q = sign * octaves.inversePower() * octaves.inversePower();
  Real coshTail = square * fma(square, polynomial<2, 1>(square, Constants<Real>::exp), Real(0.5));
  Real sinhTail = fma(square * r.high, polynomial<2, 0>(square, Constants<Real>::exp), r.low);
  Pair<Real> even = orderedSum(Real(1), q);
  Real tail = fma(even.high, coshTail, fma(1 - q, sinhTail, even.low));
  return octaves.scale(fma(1 - q, r.high, even.high) + tail, 1);
}

template <typename Real>
Real sinh(Real x) {
  return copySign(hyperbolic(abs(x), Real(-1)), x);
}

template <typename Real>
Real cosh(Real x) {
  return hyperbolic(abs(x), Real(1));
}

/// E / (E + 2), where E = e^2x - 1. Both are divided by 2^k.
template <typename Real>
Real tanh(Real x) {
  Octaves<Real> octaves(atMost(2 * abs(x), negligibleLimit<Real>));
  Pair<Real> above = normalised(unscaledExpm1(octaves)), below = exactSum(above.high, 2 * octaves.inversePower());
  return copySign(quotient(above, {below.high, below.low + above.low}), x);
}

} // namespace lanework::routines
