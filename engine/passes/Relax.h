// What @FastMath allows: fused multiply-add, estimated division and roots, and float routines for float values.
// NaN and infinity stay defined, so no integer or check comes to depend on an undefined value.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework {

/// Call it before the math library is linked, whose routines rely on exact rounding.
void relax(llvm::Function& workItem);

} // namespace lanework
