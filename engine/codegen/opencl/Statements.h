// Prints a function's body with loops and ifs, by walking its dominator tree (Ramsey, "Beyond Relooper", ICFP 2022).
//
// A block with one way in is printed at the branch to it. Any other is a *follower*: it is printed after its dominator,
// or after the loop that it leaves, and is reached by falling through, by `break`, or else by a forward `goto`.
#pragma once

#include "codegen/opencl/Expressions.h"

namespace lanework::opencl {

/// The function is reducible, and has no switch and no unreachable block.
std::string printBody(llvm::Function& kernel, Expressions& expressions);

} // namespace lanework::opencl
