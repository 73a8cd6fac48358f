// Gives every cycle one entry. LLVM 22's FixIrreducible loses phis when irreducible cycles nest.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Adds switches.
void makeReducible(llvm::Function& function);

} // namespace lanework
