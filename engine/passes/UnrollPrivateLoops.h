// A private array lives in registers only if every index is a constant. This asks the unroller to unroll, beyond its
// usual budget, the counted loops whose counter indexes one.
#pragma once

#include <llvm/IR/PassManager.h>

namespace lanework {

struct UnrollPrivateLoops : llvm::PassInfoMixin<UnrollPrivateLoops> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace lanework
