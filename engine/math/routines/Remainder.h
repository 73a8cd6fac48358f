// Exact remainders. While the quotient fits the significand, one division and one fused multiply-add give the
// remainder. A larger quotient is first worn down by the same step, with the divisor times a power of two.
#pragma once

#include "math/routines/Real.h"

namespace lanework::routines {

/// For x >= 0, y >= 0 and x / y <= 2^fractionBits.
template <typename Real>
Real shortRemainder(Real x, Real y) {
  // Rounding can make the quotient one too large, but never too small.
  Real rest = fma(-__builtin_elementwise_trunc(x / y), y, x);
  return rest < 0 ? rest + y : rest;
}

template <typename Real>
Real fmod(Real x, Real y) {
  Real rest = abs(x), divisor = abs(y), limit = divisor * powerOfTwo<Real>(fractionBits<Real>);
  while ((rest > limit) & (rest < infinity<Real>)&(divisor > 0)) [[unlikely]] {
    // The divisor's significand, read from `limit` because that is never denormal, at the exponent of `rest`.
    Real aligned = fromBits<Real>((bitsOf(limit) & fractionMask<Real>) | (bitsOf(rest) & ~fractionMask<Real>));
    rest = shortRemainder(rest, aligned * powerOfTwo<Real>(1 - fractionBits<Real>));
  }
  return copySign(rest < divisor ? rest : shortRemainder(rest, divisor), x);
}

/// The remainder by 2y tells whether the quotient is odd, which settles a tie.
template <typename Real>
Real nearestRemainder(Real x, Real y) {
  Real divisor = abs(y), even = fmod(abs(x), 2 * divisor), odd = even - divisor;
  return timesSignOf(2 * even <= divisor ? even : 2 * odd < divisor ? odd : odd - divisor, x);
}

} // namespace lanework::routines
