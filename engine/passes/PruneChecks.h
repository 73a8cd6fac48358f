// Removes checks that cannot fail, and moves those that a loop repeats unchanged in front of it. LLVM's passes simplify
// a check's condition, but must leave the marker where it is.
#pragma once

#include <llvm/IR/PassManager.h>

namespace lanework {

struct PruneChecks : llvm::PassInfoMixin<PruneChecks> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace lanework
