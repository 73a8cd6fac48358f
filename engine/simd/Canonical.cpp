#include "simd/Canonical.h"

#include "ir/Markers.h"
#include "simd/PassList.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

namespace lanework {
namespace {

void dropHints(llvm::Function& step) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(step))) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call && call->isAssumeLikeIntrinsic() && call->use_empty()) call->eraseFromParent();
  }
}

// Lanes that throw then never wait anywhere, so a throw costs the others no mask.
void cutAtThrows(llvm::Function& step) {
  using namespace llvm::PatternMatch;
  auto throws = [](llvm::Instruction& check) { return isCheck(&check) && match(check.getOperand(0), m_Zero()); };
  for (llvm::BasicBlock& block : step) {
    if (auto check = llvm::find_if(block, throws); check != block.end())
      llvm::changeToUnreachable(check->getNextNode());
    llvm::ConstantFoldTerminator(&block);
  }
  llvm::EliminateUnreachableBlocks(step);
}

// Every edge to one of the entries goes to a new header instead, which takes over their phis and branches on.
void mergeEntries(llvm::ArrayRef<llvm::BasicBlock*> entries) {
  llvm::Function* function = entries.front()->getParent();
  auto* header = llvm::BasicBlock::Create(function->getContext(), "entries", function);
  llvm::IRBuilder<> builder(header);
  llvm::PHINode* choice = builder.CreatePHI(builder.getInt32Ty(), 0);
  llvm::SwitchInst* dispatch = builder.CreateSwitch(choice, entries.front());
  llvm::SmallVector<llvm::PHINode*> phis;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    llvm::SmallSetVector<llvm::BasicBlock*, 4> sources(llvm::from_range, llvm::predecessors(entry));
    sources.remove(header);
    if (index > 0) dispatch->addCase(builder.getInt32(index), entry);
    llvm::append_range(phis, llvm::make_pointer_range(entry->phis()));
    for (llvm::BasicBlock* source : sources) {
      auto* edge = llvm::BasicBlock::Create(function->getContext(), "enter", function);
      llvm::IRBuilder<>(edge).CreateBr(header);
      source->getTerminator()->replaceSuccessorWith(entry, edge);
      entry->replacePhiUsesWith(source, edge);
      choice->addIncoming(builder.getInt32(index), edge);
    }
  }

  builder.SetInsertPoint(dispatch);
  for (llvm::PHINode* phi : phis) {
    llvm::PHINode* moved = builder.CreatePHI(phi->getType(), choice->getNumIncomingValues());
    for (llvm::BasicBlock* edge : choice->blocks()) {
      int index = phi->getBasicBlockIndex(edge);
      moved->addIncoming(index < 0 ? llvm::PoisonValue::get(phi->getType()) : phi->getIncomingValue(index), edge);
    }
    phi->replaceAllUsesWith(moved);
    phi->eraseFromParent();
  }
}

// LLVM 22's FixIrreducible loses phis when such cycles nest.
void makeReducible(llvm::Function& step) {
  for (bool changed = true; std::exchange(changed, false);) {
    llvm::CycleInfo cycles;
    cycles.compute(step);
    llvm::SmallVector<const llvm::Cycle*> open(cycles.toplevel_cycles());
    while (!open.empty()) {
      const llvm::Cycle* cycle = open.pop_back_val();
      if (cycle->isReducible()) {
        llvm::append_range(open, cycle->children());
      } else {
        mergeEntries(cycle->getEntries());
        changed = true;
      }
    }
  }
}

void isolateBackEdges(llvm::Function& step) {
  llvm::DominatorTree dominators(step);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    llvm::BasicBlock* latch = loop->getLoopLatch();
    if (!latch->getSingleSuccessor()) llvm::SplitEdge(latch, loop->getHeader(), &dominators, &loops);
  }
}

} // namespace

void simplifyForWidening(llvm::Function& step) {
  dropHints(step);
  cutAtThrows(step);
}

void canonicaliseControlFlow(llvm::Function& step) {
  makeReducible(step);
  runPassList(step, nullptr, llvm::LowerSwitchPass(), llvm::LoopSimplifyPass(), llvm::LCSSAPass());
  llvm::EliminateUnreachableBlocks(step);
  isolateBackEdges(step);
}

} // namespace lanework
