#include "mathcheck/Accuracy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>
#include <tuple>

namespace lanework {
namespace {

constexpr mpfr_prec_t referenceBits = 80;

/// Unlike C's, Java's pow is NaN for 1 to a NaN power and for 1 or -1 to an infinite one.
int javaPow(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  if (mpfr_number_p(y) || mpfr_cmpabs_ui(x, 1) != 0) return mpfr_pow(result, x, y, rounding);
  mpfr_set_nan(result);
  return 0;
}

const Promise allPromises[] = {
    {"sin", 1, -10, 10, mpfr_sin, ::sin},
    {"cos", 1, -10, 10, mpfr_cos, ::cos},
    {"tan", 1, -10, 10, mpfr_tan, ::tan},
    {"asin", 1, -1, 1, mpfr_asin, ::asin},
    {"acos", 1, -1, 1, mpfr_acos, ::acos},
    {"atan", 1, -4, 4, mpfr_atan, ::atan},
    {"sinh", 2.5, -4, 4, mpfr_sinh, ::sinh},
    {"cosh", 2.5, -4, 4, mpfr_cosh, ::cosh},
    {"tanh", 2.5, -4, 4, mpfr_tanh, ::tanh},
    {"exp", 1, -4, 4, mpfr_exp, ::exp},
    {"expm1", 1, -4, 4, mpfr_expm1, ::expm1},
    {"log", 1, 0, 4, mpfr_log, ::log},
    {"log10", 1, 0, 4, mpfr_log10, ::log10},
    {"log1p", 1, -1, 3, mpfr_log1p, ::log1p},
    {"cbrt", 1, -8, 8, mpfr_cbrt, ::cbrt},
    {.name = "atan2", .javaBound = 2, .low = -4, .high = 4, .binary = mpfr_atan2},
    {.name = "pow", .javaBound = 1, .low = 0, .high = 4, .binary = javaPow},
    {.name = "hypot", .javaBound = 1, .low = -4, .high = 4, .binary = mpfr_hypot},
    {.name = "IEEEremainder", .javaBound = 0, .low = -100, .high = 100, .binary = mpfr_remainder},
    {.name = "fmod", .javaBound = 0, .low = -100, .high = 100, .binary = mpfr_fmod},
};

template <typename Real>
class Sampler {
public:
  Sampler(const Promise& promise, uint64_t seed) : promise_(promise), random_(seed) {}

  std::pair<Real, Real> next() {
    constexpr int digits = std::numeric_limits<Real>::digits;
    // Just past the logarithm of the least denormal.
    constexpr double expRange = (digits + 1 - std::numeric_limits<Real>::min_exponent) * std::numbers::ln2;
    switch (random_() % 8) {
    case 0: return {anyBits(), anyBits()};
    case 1: return {scaled(-digits - 8, digits), scaled(-8, 8)};
    case 2: return {uniform(-expRange, expRange), std::round(uniform(-20, 20))};
    case 3: return {std::round(scaled(0, digits)) * (std::numbers::pi_v<long double> / 2), scaled(-digits, digits)};
    case 4: {
      // pow magnifies its logarithm's error most where the result is about to overflow or vanish.
      Real x = 1 + (random_() % 2 ? uniform(-0.5, 1) : scaled(-digits, -1));
      return {x, uniform(-expRange, expRange) / std::log(x)};
    }
    case 5: {
      Real x = random_() % 4 ? anyBits() : scaled(0, digits + 2) * std::numeric_limits<Real>::denorm_min();
      return {x, x * scaled(-4, 4)};
    }
    default: return {uniform(promise_.low, promise_.high), uniform(promise_.low, promise_.high)};
    }
  }

private:
  double uniform(double low, double high) { return std::uniform_real_distribution<long double>(low, high)(random_); }
  double scaled(int lowExponent, int highExponent) {
    return std::exp2(uniform(lowExponent, highExponent)) * (random_() % 2 ? 1 : -1);
  }
  Real anyBits() { return std::bit_cast<Real>(std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>(random_())); }

  const Promise& promise_;
  std::mt19937_64 random_;
};

} // namespace

std::span<const Promise> promises() { return allPromises; }

template <typename Real>
double ulpsFrom(Real result, double reference, double relativeRest) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(result) || std::isnan(reference)) return std::isnan(result) == std::isnan(reference) ? 0 : INFINITY;
  if (std::signbit(result) != std::signbit(reference)) return INFINITY;
  if (std::isinf(static_cast<Real>(reference)) && std::isinf(result)) return 0;
  if (std::isinf(reference)) return INFINITY;
  int exponent = std::max(std::ilogb(reference), Limits::min_exponent - 1);
  int toUlps = Limits::digits - 1 - exponent;
  // Infinity counts as the number after the largest, since a result within the bound may round to it.
  double scaled = std::isinf(result) ? std::copysign(std::ldexp(1, Limits::max_exponent + toUlps), result)
                                     : std::ldexp(static_cast<double>(result), toUlps);
  double scaledReference = std::ldexp(reference, toUlps);
  return std::abs(scaled - scaledReference - scaledReference * relativeRest);
}

template <typename Real>
WorstError worstError(const Promise& promise, const Inputs<Real>& inputs, const std::vector<Real>& results) {
  MPFR_DECL_INIT(x, referenceBits);
  MPFR_DECL_INIT(y, referenceBits);
  MPFR_DECL_INIT(exact, referenceBits);
  WorstError worst;
  for (size_t i = 0; i < results.size(); ++i) {
    mpfr_set_d(x, inputs.x[i], MPFR_RNDN);
    mpfr_set_d(y, inputs.y[i], MPFR_RNDN);
    if (promise.unary)
      promise.unary(exact, x, MPFR_RNDN);
    else
      promise.binary(exact, x, y, MPFR_RNDN);
    double reference = mpfr_get_d(exact, MPFR_RNDN), relativeRest = 0;
    if (std::isfinite(reference) && reference != 0) {
      mpfr_sub_d(exact, exact, reference, MPFR_RNDN);
      mpfr_div_d(exact, exact, reference, MPFR_RNDN);
      relativeRest = mpfr_get_d(exact, MPFR_RNDN);
    }
    worst.include({ulpsFrom(results[i], reference, relativeRest), inputs.x[i], inputs.y[i]});
  }
  return worst;
}

template <typename Real>
Inputs<Real> randomInputs(const Promise& promise, uint64_t seed, size_t count) {
  Sampler<Real> sampler(promise, seed);
  Inputs<Real> inputs{std::vector<Real>(count), std::vector<Real>(count)};
  for (size_t i = 0; i < count; ++i) std::tie(inputs.x[i], inputs.y[i]) = sampler.next();
  return inputs;
}

template double ulpsFrom(float, double, double);
template double ulpsFrom(double, double, double);
template WorstError worstError(const Promise&, const Inputs<float>&, const std::vector<float>&);
template WorstError worstError(const Promise&, const Inputs<double>&, const std::vector<double>&);
template Inputs<float> randomInputs(const Promise&, uint64_t, size_t);
template Inputs<double> randomInputs(const Promise&, uint64_t, size_t);

} // namespace lanework
