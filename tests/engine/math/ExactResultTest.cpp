// Results that must be exact, where an error bound alone would allow a neighbour.
#include "mathcheck/CompiledRoutine.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace lanework {
namespace {

template <typename Real>
struct ExactResult : testing::Test {
  using Routine = CompiledRoutine<Real>;
  using Limits = std::numeric_limits<Real>;
  static constexpr Real infinity = Limits::infinity(), pi = std::numbers::pi_v<Real>;
  /// Every integer below this can be represented.
  static constexpr Real integerLimit = 2 / Limits::epsilon();
};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(ExactResult, Reals);

TYPED_TEST(ExactResult, IntegerPowers) {
  typename TestFixture::Routine pow("pow");
  for (int base = -2000; base <= 2000; ++base) {
    TypeParam power = 1;
    for (int n = 0; n < 64 && std::abs(power) < this->integerLimit; ++n) {
      ASSERT_EQ(pow(base, n), power) << base << '^' << n;
      power *= base;
    }
  }
  using Limits = typename TestFixture::Limits;
  for (int n = Limits::min_exponent - Limits::digits; n < Limits::max_exponent; ++n) {
    ASSERT_EQ(pow(2, n), std::ldexp(TypeParam(1), n)) << n;
    TypeParam x = std::ldexp(std::numbers::sqrt2_v<TypeParam>, n);
    ASSERT_EQ(pow(x, 1), x);
  }
  EXPECT_EQ(pow(Limits::max(), 1), Limits::max());
  EXPECT_EQ(pow(1, Limits::max()), 1);
  EXPECT_EQ(pow(Limits::quiet_NaN(), 0), 1);
}

TYPED_TEST(ExactResult, LogarithmsOfPowersOfTen) {
  typename TestFixture::Routine log10("log10");
  for (int n = TestFixture::Limits::min_exponent10; n <= TestFixture::Limits::max_exponent10; ++n)
    EXPECT_EQ(log10(std::stod("1e" + std::to_string(n))), n);
}

TYPED_TEST(ExactResult, FixedPointsAndLimits) {
  using Routine = typename TestFixture::Routine;
  for (const char* name : {"exp", "cos", "cosh"}) EXPECT_EQ(Routine(name)(0), 1) << name;
  for (const char* name : {"log", "acos"}) EXPECT_EQ(Routine(name)(1), 0) << name;
  for (const char* name : {"expm1", "tanh"}) EXPECT_EQ(Routine(name)(-this->infinity), -1) << name;
  EXPECT_EQ(Routine("exp")(-this->infinity), 0);
  EXPECT_EQ(Routine("atan")(this->infinity), this->pi / 2);
  EXPECT_EQ(Routine("hypot")(0, -this->pi), this->pi);
  EXPECT_EQ(Routine("cbrt")(-27), -3);
}

TYPED_TEST(ExactResult, AnglesOfAxesAndDiagonals) {
  typename TestFixture::Routine atan2("atan2");
  EXPECT_EQ(atan2(0, -1), this->pi);
  EXPECT_EQ(atan2(-1, -this->infinity), -this->pi);
  EXPECT_EQ(atan2(1, 0), this->pi / 2);
  EXPECT_EQ(atan2(-this->infinity, 1), -this->pi / 2);
  EXPECT_EQ(atan2(this->infinity, this->infinity), this->pi / 4);
  EXPECT_EQ(atan2(this->infinity, -this->infinity), TypeParam(3 * std::numbers::pi_v<long double> / 4));
}

// The float sine's polynomial sees only floats, so those near its peak are all the cases.
TEST(Sine, NeverExceedsOne) {
  CompiledRoutine<float> sin("sin");
  for (int step = -100'000; step <= 100'000; ++step) ASSERT_LE(sin(std::numbers::pi_v<float> / 2 + step * 0x1p-23F), 1);
}

} // namespace
} // namespace lanework
