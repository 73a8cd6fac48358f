#include "passes/MergeLatches.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lanework {

llvm::PreservedAnalyses MergeLatches::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  auto loops = analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder();
  std::vector<std::pair<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*>>> backEdges;
  for (const llvm::Loop* loop : loops)
    if (loop->getNumBackEdges() > 1) loop->getLoopLatches(backEdges.emplace_back(loop->getHeader(), 0).second);
  for (const auto& [header, latches] : backEdges) llvm::SplitBlockPredecessors(header, latches, "");
  return backEdges.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
}

} // namespace lanework
