#include "passes/MakeReducible.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/IRBuilder.h>

namespace lanework {
namespace {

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

} // namespace

void makeReducible(llvm::Function& function) {
  for (bool changed = true; std::exchange(changed, false);) {
    llvm::CycleInfo cycles;
    cycles.compute(function);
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

} // namespace lanework
