// A routine of the math library as machine code, inlined into a loop over arrays as it would be in a kernel.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace lanework {

enum class Target {
  HostVectors,   ///< This processor, through LLVM's loop vectoriser where that takes the routine.
  BaselineScalar ///< The first x86-64, which has no fused multiply-add.
};

template <typename Real>
class CompiledRoutine {
public:
  explicit CompiledRoutine(std::string_view name, Target target = Target::HostVectors);

  /// A unary routine ignores `y`. The arrays may not overlap `results`.
  void run(const std::vector<Real>& x, const std::vector<Real>& y, std::vector<Real>& results) const {
    results.resize(x.size());
    if (!x.empty()) loop_(x.data(), y.data(), results.data(), x.size());
  }

  Real operator()(Real x, Real y = 0) const {
    Real result = 0;
    loop_(&x, &y, &result, 1);
    return result;
  }

private:
  using Loop = void (*)(const Real* x, const Real* y, Real* results, size_t count);

  std::shared_ptr<void> owner_;
  Loop loop_;
};

} // namespace lanework
