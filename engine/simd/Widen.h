// Turns a step for one work-item into a step for a vector of them.
//
// Blocks are emitted in the order of analysis/Divergence.h. A uniform branch stays a branch. A divergent one adds its
// lanes to the masks of both successors and goes to the earliest block where any lane waits. A block that no lane may
// have reached is skipped when its mask is empty, so whatever has an effect runs with an active lane, and uniform
// loads, stores and checks need no mask. Masks and phis are kept in variables, which become SSA values at the end.
#pragma once

#include "analysis/Divergence.h"
#include "simd/Step.h"

namespace lanework {

/// Adds the widened step to the module. Barriers stay as markers.
llvm::Function* widen(llvm::Function& step, const Divergence& divergence, unsigned lanes, const VectorUnit& unit);

} // namespace lanework
