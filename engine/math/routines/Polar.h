// The length and the angle of a vector.
#pragma once

#include "math/routines/Pair.h"

namespace lanework::routines {

/// The root of the exact sum of squares, with one step of Newton's method.
inline double hypot(double x, double y) {
  double a = abs(x), b = abs(y), large = a > b ? a : b, small = a > b ? b : a;
  // Keeps the larger square, and the bits below it, within range.
  double scale = large > 0x1p400 ? 0x1p-700 : large < 0x1p-400 ? 0x1p700 : 1;
  double unscale = fromBits<double>(2 * bitsOf(1.0) - bitsOf(scale));
  large *= scale;
  small *= scale;
  Pair<double> square = orderedSum(exactProduct(large, large), exactProduct(small, small));
  double root = __builtin_elementwise_sqrt(square.high),
         step = (fma(-root, root, square.high) + square.low) / (2 * root);
  return a == infinity<double> || b == infinity<double> ? infinity<double> : root == 0 ? 0 : (root + step) * unscale;
}

/// A multiple of pi / 2, plus or minus the arctangent of the smaller side over the larger.
template <typename Real>
Real atan2(Real y, Real x) {
  using Known = Constants<Real>;
  bool isSteep = abs(y) > abs(x), isLeft = bitsOf(x) >> signPlace<Real>;
  Real small = abs(isSteep ? x : y), large = abs(isSteep ? y : x);
  // Keeps the division's residual from underflowing.
  Real scale = large < 1 ? powerOfTwo<Real>(2 * fractionBits<Real>) : 1;
  small *= scale;
  large *= scale;
  Real t = small / large, square = t * t;
  Real lost = large < infinity<Real> ? fma(-t, large, small) / large : 0;
  Real tail = fma(square * t, polynomial(square, Known::arctangent), lost * fma(square, Real(-0.5), Real(1)));
  if (small == large) {
    // Java wants the nearest number to each diagonal; two infinities make one, and two zeros do not.
    t = large == 0 ? 0 : Known::halfPi[0] / 2;
    tail = large == 0 ? 0 : Known::halfPi[1] / 2;
  }
  Real steps = isSteep ? 1 : isLeft ? 2 : 0, sign = isSteep == isLeft ? 1 : -1;
  Pair<Real> base{steps * Known::halfPi[0], steps * Known::halfPi[1]};
  return copySign(orderedSum<Real>(base, {sign * t, sign * tail}).rounded(), y);
}

} // namespace lanework::routines
