#include "passes/PruneChecks.h"

#include "ir/Markers.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

namespace lanework {
namespace {

// A check may move only if it comes before the loop's first other effect: a work-item must fail where the JVM would.
// A load from a fixed address is guarded by fixed checks alone, so it may pass anything but one of those.
void hoistLeadingChecks(const llvm::Loop& loop) {
  llvm::BasicBlock* preheader = loop.getLoopPreheader();
  if (!preheader) return;
  bool followsEffect = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(*loop.getHeader())) {
    if (followsEffect && isCheck(&instruction) && loop.isLoopInvariant(instruction.getOperand(0))) return;
    bool isMovable = (isCheck(&instruction) && !followsEffect) ||
                     instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
                     (!instruction.mayReadOrWriteMemory() && llvm::isSafeToSpeculativelyExecute(&instruction));
    if (isMovable && loop.hasLoopInvariantOperands(&instruction))
      instruction.moveBefore(preheader->getTerminator()->getIterator());
    else
      followsEffect |= instruction.mayHaveSideEffects();
  }
}

void removePassedChecks(const llvm::DominatorTree& dominators) {
  // Blocks come in depth-first order, so if any earlier check of a condition dominates, the latest one kept does.
  llvm::DenseMap<llvm::Value*, llvm::Instruction*> latest;
  for (const llvm::DomTreeNode* node : llvm::depth_first(dominators.getRootNode())) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*node->getBlock())) {
      if (!isCheck(&instruction)) continue;
      llvm::Value* ok = instruction.getOperand(0);
      llvm::Instruction*& earlier = latest[ok];
      if (ok == llvm::ConstantInt::getTrue(ok->getContext()) ||
          (earlier && dominators.dominates(earlier, &instruction)))
        instruction.eraseFromParent();
      else
        earlier = &instruction;
    }
  }
}

} // namespace

llvm::PreservedAnalyses PruneChecks::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  const auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
  removePassedChecks(dominators);
  auto loops = analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder();
  for (const llvm::Loop* loop : llvm::reverse(loops)) hoistLeadingChecks(*loop);
  return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

} // namespace lanework
