// Numbers of twice the precision, as the sum of two (Dekker's method). No operation renormalises its result.
#pragma once

#include "math/routines/Real.h"

namespace lanework::routines {

template <typename Real>
struct Pair {
  Real high, low;

  Real rounded() const { return high + low; }
};

template <typename Real>
Pair<Real> pairOf(const Real (&parts)[2]) {
  return {parts[0], parts[1]};
}

/// Exact if `large` is zero or its exponent is at least that of `small`.
template <typename Real>
Pair<Real> orderedSum(Real large, Real small) {
  Real high = large + small;
  return {high, (large - high) + small};
}

template <typename Real>
Pair<Real> orderedSum(Pair<Real> large, Pair<Real> small) {
  Pair<Real> sum = orderedSum(large.high, small.high);
  return {sum.high, sum.low + (large.low + small.low)};
}

template <typename Real>
Pair<Real> exactSum(Real a, Real b) {
  Real high = a + b, fromB = high - a;
  return {high, (a - (high - fromB)) + (b - fromB)};
}

template <typename Real>
Pair<Real> exactProduct(Real a, Real b) {
  Real high = a * b;
  return {high, fma(a, b, -high)};
}

/// The same number with a low part of half an ulp at most.
template <typename Real>
Pair<Real> normalised(Pair<Real> x) {
  return orderedSum(x.high, x.low);
}

template <typename Real>
Pair<Real> operator*(Pair<Real> a, Pair<Real> b) {
  Pair<Real> product = exactProduct(a.high, b.high);
  return {product.high, fma(a.high, b.low, fma(a.low, b.high, product.low))};
}

/// a / b, rounded, with one division. `b` must be normalised.
template <typename Real>
Real quotient(Pair<Real> a, Pair<Real> b) {
  Real inverse = 1 / b.high, estimate = a.rounded() * inverse;
  Real residual = fma(-estimate, b.low, fma(-estimate, b.high, a.high) + a.low);
  return fma(residual, inverse, estimate);
}

} // namespace lanework::routines
