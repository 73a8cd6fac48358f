// Makes a step stop at each barrier and resume there when it is called again.
//
// This comes after widening, so what is uniform stays scalar. A value that is live across a barrier is saved in the
// frame where it is made, unless it can be computed again from the parameters, as ids can.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Takes the bytes of the frame that are in use, and returns them with those that it adds.
uint64_t suspendAtBarriers(llvm::Function& step, uint64_t frameBytes);

} // namespace lanework
