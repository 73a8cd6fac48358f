// Takes the square root of a float in float, where Java widens it and narrows the result.
//
// A double has more than twice a float's digits, so rounding twice gives the bits that rounding once does.
#pragma once

#include <llvm/IR/PassManager.h>

namespace lanework {

struct NarrowRoots : llvm::PassInfoMixin<NarrowRoots> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace lanework
