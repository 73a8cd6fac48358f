// Wraps the work-item function as a step for the vectoriser (simd/Step.h).
//
// After the StepParameters come the work-item's own parameters, as they are in lane 0, and last the number of lanes
// that lie in the row.
#pragma once

#include "codegen/cpu/Variant.h"

#include <llvm/IR/Module.h>

namespace lanework {

/// Replaces the module's work-item function.
llvm::Function& makeStep(llvm::Module& module, const Variant& variant);

/// Replaces the only call of a function by its body, and erases the function.
void absorb(llvm::CallInst& call);

} // namespace lanework
