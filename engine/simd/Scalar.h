// The step with one lane: the same code, with its markers lowered where they stand. It suits kernels that vectors do
// not, and it is the reference for the widener.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Lowers every marker but barriers.
void lowerToScalar(llvm::Function& step);

} // namespace lanework
