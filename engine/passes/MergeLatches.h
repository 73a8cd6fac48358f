// Gives each loop one back edge. Left with several, LLVM splits it into nested loops, and the lanes that take the outer
// edge then wait until all others have left the inner loop.
#pragma once

#include <llvm/IR/PassManager.h>

namespace lanework {

struct MergeLatches : llvm::PassInfoMixin<MergeLatches> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace lanework
