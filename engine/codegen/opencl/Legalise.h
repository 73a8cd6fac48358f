// Rewrites the IR that has no counterpart in OpenCL C 1.2.
#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace lanework::opencl {

/// Gives each edge to a bare return a return of its own, which undoes the merging that SimplifyCFG does.
void separateReturns(llvm::Function& kernel);

/// Makes each constant table a part of the buffer `tables`, and returns that buffer's contents. In OpenCL's constant
/// memory, a table's address could not meet an array's in a phi.
std::vector<std::byte> moveTables(llvm::Function& kernel, llvm::Value* tables);

/// Makes each address that comes from a column an offset from `rows`, drops hints, makes loops of memset, and puts
/// fences round the atomic operations that order other accesses.
void legaliseInstructions(llvm::Function& kernel, llvm::Value* rows);

} // namespace lanework::opencl
