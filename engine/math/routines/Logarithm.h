// Logarithms and powers. All write x as 2^k (1 + f), with 1 + f between the roots of 1/2 and 2. Then log(1 + f) is
// log((2 + t) / (2 - t)) for t = f / (1 + f / 2), whose series is odd and short.
#pragma once

#include "math/routines/Exponential.h"

namespace lanework::routines {

template <typename Real>
struct Factored {
  explicit Factored(Real x) {
    constexpr Real leastNormal = powerOfTwo<Real>(1 - Format<Real>::bias), rootOfHalf = 0.70710678118654752;
    Bits<Real> bits = bitsOf(x);
    if (bits - bitsOf(leastNormal) >= bitsOf(infinity<Real>) - bitsOf(leastNormal)) [[unlikely]] {
      // A denormal becomes normal, with an exponent that borrows from the sign bit.
      bits = bitsOf(x * powerOfTwo<Real>(fractionBits<Real>)) - (Bits<Real>(fractionBits<Real>) << fractionBits<Real>);
      if (!(x < leastNormal)) special = x;
      if (x == 0) special = -infinity<Real>;
      if (x < 0) special = notANumber<Real>;
    }
    Bits<Real> above = bits - bitsOf(rootOfHalf);
    exponent = static_cast<int32_t>(static_cast<typename Format<Real>::SignedBits>(above) >> fractionBits<Real>);
    fraction = fromBits<Real>((above & fractionMask<Real>)+bitsOf(rootOfHalf)) - 1;
  }

  Pair<Real> seriesArgument() const {
    Real half = fraction / 2, inverse = 1 / (1 + half), t = fraction * inverse;
    return {t, fma(-t, half, fraction - t) * inverse};
  }

  /// k ln 2 + series.
  Pair<Real> plusOctaves(Pair<Real> series) const {
    return orderedSum<Real>({exponent * Constants<Real>::ln2[0], exponent * Constants<Real>::ln2[1]}, series);
  }

  /// Good to a tenth of an ulp.
  Pair<Real> log() const {
    Pair<Real> t = seriesArgument();
    Real square = t.high * t.high;
    return plusOctaves({t.high, fma(square * t.high, polynomial(square, Constants<Real>::log), t.low)});
  }

  /// Good to a tenth of an ulp even when multiplied by expLimit.
  Pair<Real> preciseLog() const {
    using Known = Constants<Real>;
    Pair<Real> t = seriesArgument(), square = t * t;
    Pair<Real> sum = orderedSum(Known::eightieth[0], square.high * polynomial(square.high, Known::preciseLog));
    sum.low += Known::eightieth[1];
    sum = orderedSum(pairOf(Known::twelfth), square * sum);
    return normalised(plusOctaves(orderedSum(t, square * t * sum)));
  }

  Real exponent;    ///< k. It and f are finite whatever x is.
  Real fraction;    ///< f
  Real special = 0; ///< The logarithm of x, if that is infinite or NaN. Adding it to a result settles those cases.
};

inline double log(double x) {
  Factored<double> factored(x);
  return factored.log().rounded() + factored.special;
}

/// At this precision a polynomial in f itself costs less than the division.
inline float log(float x) {
  constexpr float ln2 = Constants<float>::ln2[0] + Constants<float>::ln2[1];
  Factored<float> factored(x);
  float f = factored.fraction;
  return fma(factored.exponent, ln2, fma(f * f, polynomial(f, Constants<float>::directLog), f)) + factored.special;
}

template <typename Real>
Real log10(Real x) {
  Factored<Real> factored(x);
  return (normalised(factored.log()) * pairOf(Constants<Real>::log10OfE)).rounded() + factored.special;
}

template <typename Real>
Real log1p(Real x) {
  Real sum = 1 + x;
  Factored<Real> factored(sum);
  // Near zero x is f itself. Elsewhere the part of x that the sum lost is put back through the derivative.
  bool isSmall = factored.exponent == 0;
  factored.fraction = isSmall ? x : factored.fraction;
  Real correction = (x - (sum - 1)) / sum;
  Pair<Real> result = factored.log();
  result.low += isSmall || factored.special != 0 ? 0 : correction;
  return copySign(result.rounded() + factored.special, x);
}

/// e^(y log |x|). Java differs from C in that 1 to an infinite or NaN power is NaN, which the product gives unaided.
template <typename Real>
Real pow(Real x, Real y) {
  Factored<Real> factored(abs(x));
  Pair<Real> logarithm = factored.preciseLog(), product = exactProduct(logarithm.high + factored.special, y);
  Real result = preciseExp<Real>({product.high, fma(logarithm.low, y, product.low)});
  if (bitsOf(x) >> signPlace<Real>) [[unlikely]] {
    bool isInteger = rint(y) == y, isOdd = isInteger && 2 * rint(y / 2) != y;
    result = isOdd ? -result : isInteger || factored.special != 0 ? result : notANumber<Real>;
  }
  return y == 0 ? 1 : result;
}

} // namespace lanework::routines
