// Every routine, in both types, against MPFR.
#include "mathcheck/Accuracy.h"
#include "mathcheck/CompiledRoutine.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace lanework {
namespace {

/// Every pair of the values that java.lang.Math singles out, of thresholds, and of their neighbours.
template <typename Real>
Inputs<Real> specialInputs() {
  using Limits = std::numeric_limits<Real>;
  // The last two are the double and the float that lie nearest to a multiple of pi / 2.
  const double centres[] = {0,
                            0.5,
                            1,
                            2,
                            3,
                            10,
                            std::numbers::pi / 2,
                            std::numbers::pi,
                            0x1p16,
                            0x1p40,
                            1 / Limits::epsilon(),
                            2 / Limits::epsilon(),
                            Limits::min(),
                            Limits::max(),
                            std::log(double(Limits::max())),
                            std::log(double(Limits::max())) + std::numbers::ln2,
                            std::log(double(Limits::denorm_min())),
                            0x1.6ac5b262ca1ffp+849,
                            0x1.f37c8ap+95};
  std::vector<Real> values{Limits::quiet_NaN()};
  for (auto centre : centres)
    for (Real towards : {-Limits::infinity(), Real(centre), Limits::infinity()})
      for (Real sign : {-1, 1}) values.push_back(sign * std::nextafter(Real(centre), towards));
  Inputs<Real> inputs;
  for (Real x : values) {
    inputs.x.insert(inputs.x.end(), values.size(), x);
    inputs.y.insert(inputs.y.end(), values.begin(), values.end());
  }
  return inputs;
}

template <typename Real>
void expectPromiseKept(const Promise& promise) {
  CompiledRoutine<Real> vectorised(promise.name), baseline(promise.name, Target::BaselineScalar);
  for (const Inputs<Real>& inputs : {specialInputs<Real>(), randomInputs<Real>(promise, 1, 20'000)}) {
    std::vector<Real> results, baselineResults;
    vectorised.run(inputs.x, inputs.y, results);
    WorstError worst = worstError(promise, inputs, results);
    EXPECT_LE(worst.ulps, promise.bound<Real>()) << "at " << worst.x << ", " << worst.y;

    baseline.run(inputs.x, inputs.y, baselineResults);
    for (size_t i = 0; i < results.size(); ++i)
      ASSERT_EQ(ulpsFrom(baselineResults[i], results[i]), 0)
          << "targets differ at " << inputs.x[i] << ", " << inputs.y[i];
  }
}

using Routine = testing::TestWithParam<Promise>;

TEST_P(Routine, FloatKeepsItsBoundOnEveryTarget) { expectPromiseKept<float>(GetParam()); }
TEST_P(Routine, DoubleKeepsItsBoundOnEveryTarget) { expectPromiseKept<double>(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Math, Routine, testing::ValuesIn(promises().begin(), promises().end()),
                         [](const auto& info) { return std::string(info.param.name); });

TEST(Ulps, CountsFromTheReference) {
  EXPECT_EQ(ulpsFrom(1 + 0x1p-22F, 1), 2);
  EXPECT_EQ(ulpsFrom(1.0, 1, 0x1p-54), 0.25);
  EXPECT_EQ(ulpsFrom(0.0F, 0x1p-150), 0.5);
  EXPECT_EQ(ulpsFrom(-0.0, 0), INFINITY);
  EXPECT_EQ(ulpsFrom(1.0, NAN), INFINITY);
}

} // namespace
} // namespace lanework
