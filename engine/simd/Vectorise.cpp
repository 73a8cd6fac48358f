#include "simd/Vectorise.h"

#include "ir/KernelModule.h"
#include "simd/Barriers.h"
#include "simd/Canonical.h"
#include "simd/HoistChecks.h"
#include "simd/LaneChoice.h"
#include "simd/PassList.h"
#include "simd/PrivateMemory.h"
#include "simd/Rows.h"
#include "simd/Scalar.h"
#include "simd/Widen.h"

#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Utils/LCSSA.h>

namespace lanework {
namespace {

VectorStep prepare(llvm::Function& step, unsigned lanes, bool mayDecline) {
  simplifyForWidening(step);
  uint64_t privateBytes = placePrivateMemory(step, lanes);
  bool declines = lanes > 1 && recoverRows(step, lanes, mayDecline);
  if (lanes > 1) canonicaliseControlFlow(step);
  verify(*step.getParent(), "preparing to widen");
  return {&step, privateBytes, declines};
}

} // namespace

std::optional<VectorStep> vectorise(llvm::Function& step, unsigned lanes, const VectorUnit& unit, bool mayDecline) {
  VectorStep result = prepare(step, lanes, mayDecline);
  if (lanes == 1) {
    lowerToScalar(step);
  } else {
    Divergence divergence(*parameterOf(step, StepParameter::Lane), lanes);
    if (!canWiden(divergence)) return std::nullopt;
    hoistChecks(divergence);
    result.function = widen(step, divergence, lanes, unit);
  }
  if (result.function != &step) step.eraseFromParent();
  verify(*result.function->getParent(), "widening");

  // Unused vectors go first, or they would stand in for those that rare paths rebuild. In LCSSA form, what a loop
  // computes is saved for a barrier once, at its exit.
  runPassList(*result.function, nullptr, llvm::ADCEPass(), llvm::EarlyCSEPass(), llvm::LCSSAPass());
  result.frameBytes = llvm::alignTo(suspendAtBarriers(*result.function, result.frameBytes), frameAlignment);
  return result;
}

unsigned preferredLanes(llvm::Function& step, const VectorUnit& unit, bool mayDecline) {
  unsigned lanes = unit.registerLanes();
  uint64_t privateBytes = prepare(step, lanes, mayDecline).frameBytes / lanes;
  Divergence divergence(*parameterOf(step, StepParameter::Lane), lanes);
  return canWiden(divergence) ? chooseLanes(divergence, unit, privateBytes) : 1;
}

} // namespace lanework
