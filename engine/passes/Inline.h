#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Inlines every call of a function with a body, and deletes the other functions and constants that are then unused.
void inlineCalls(llvm::Function& caller);

} // namespace lanework
