// Holds masks as vectors of full-width integers, on processors that have no mask registers.
//
// LLVM packs a vector of i1 into bytes wherever it crosses a block, and unpacks it for each use. Here every mask gets a
// twin whose lanes are 0 or -1, which is what comparisons make and what blends take. LLVM's IR passes would undo this,
// so it comes after them.
#pragma once

#include "simd/Step.h"

namespace lanework {

void widenMasks(llvm::Function& function, const VectorUnit& unit);

} // namespace lanework
