// What each math routine promises, and the means to measure it against MPFR.
#pragma once

#include <mpfr.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace lanework {

struct Promise {
  std::string_view name;
  /// In ulps, for double: what java.lang.Math documents. 0 means exact, for float too.
  double javaBound;
  /// Where results vary most. Samples are drawn from here, and from all bit patterns.
  double low, high;
  int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  /// The C library's function, as a fast reference for float.
  double (*unaryDouble)(double) = nullptr;
  int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;

  template <typename Real>
  double bound() const {
    return sizeof(Real) == sizeof(double) || javaBound == 0 ? javaBound : 2;
  }
};

std::span<const Promise> promises();

template <typename Real>
struct Inputs {
  std::vector<Real> x, y;
};

struct WorstError {
  double ulps = 0, x = 0, y = 0;

  void include(const WorstError& other) {
    if (other.ulps > ulps) *this = other;
  }
};

/// The distance from `result` to `reference * (1 + relativeRest)` in ulps of the latter. It is infinite for a wrong NaN
/// or a wrong sign, even that of zero.
template <typename Real>
double ulpsFrom(Real result, double reference, double relativeRest = 0);

template <typename Real>
WorstError worstError(const Promise& promise, const Inputs<Real>& inputs, const std::vector<Real>& results);

/// Drawn from all bit patterns, from the promise's range, and from the places where the routine is hardest.
template <typename Real>
Inputs<Real> randomInputs(const Promise& promise, uint64_t seed, size_t count);

} // namespace lanework
