#include "codegen/opencl/Legalise.h"

#include "abi/OpenClEntry.h"
#include "ir/KernelModule.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

namespace lanework::opencl {
namespace {

bool ordersOtherAccesses(const llvm::Instruction& access) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) return isStrongerThanMonotonic(load->getOrdering());
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access))
    return isStrongerThanMonotonic(store->getOrdering());
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access))
    return isStrongerThanMonotonic(update->getOrdering());
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access);
  return exchange && isStrongerThanMonotonic(exchange->getSuccessOrdering());
}

} // namespace

void separateReturns(llvm::Function& kernel) {
  for (llvm::BasicBlock& block : kernel) {
    if (!llvm::isa<llvm::ReturnInst>(block.front())) continue;
    while (block.hasNUsesOrMore(2)) {
      auto* copy = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel);
      llvm::ReturnInst::Create(kernel.getContext(), copy);
      block.use_begin()->set(copy);
    }
  }
}

std::vector<std::byte> moveTables(llvm::Function& kernel, llvm::Value* tables) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  llvm::IRBuilder<> builder(kernel.getContext());
  std::vector<std::byte> contents;
  for (llvm::GlobalVariable& table : llvm::make_early_inc_range(kernel.getParent()->globals())) {
    if (!table.isConstant()) continue;
    contents.resize(llvm::alignTo(contents.size(), layout.getPreferredAlign(&table)));
    llvm::convertUsersOfConstantsToInstructions({&table});
    builder.SetInsertPoint(kernel.getEntryBlock().begin());
    llvm::Value* address = builder.CreatePtrAdd(tables, builder.getInt64(contents.size()), "table");
    for (llvm::Use& use : llvm::make_early_inc_range(table.uses())) use.set(address);
    for (uint64_t offset = 0; offset < layout.getTypeAllocSize(table.getValueType()); ++offset) {
      llvm::Constant* byte =
          llvm::ConstantFoldLoadFromConst(table.getInitializer(), builder.getInt8Ty(), {64, offset}, layout);
      contents.push_back(static_cast<std::byte>(llvm::cast<llvm::ConstantInt>(byte)->getZExtValue()));
    }
    table.eraseFromParent();
  }
  return contents;
}

void legaliseInstructions(llvm::Function& kernel, llvm::Value* rows) {
  for (llvm::Instruction* instruction : llvm::to_vector(llvm::make_pointer_range(llvm::instructions(kernel)))) {
    llvm::IRBuilder<> builder(instruction);
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    if (llvm::isa<llvm::IntToPtrInst>(instruction)) {
      llvm::Value* offset = builder.CreateAnd(instruction->getOperand(0), offsetMask);
      instruction->replaceAllUsesWith(builder.CreatePtrAdd(rows, offset, "row"));
      instruction->eraseFromParent();
    } else if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(instruction)) {
      llvm::expandMemSetAsLoop(fill);
      fill->eraseFromParent();
    } else if (call && call->isAssumeLikeIntrinsic() && call->use_empty()) {
      call->eraseFromParent();
    } else if (ordersOtherAccesses(*instruction)) {
      builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
      builder.SetInsertPoint(instruction->getNextNode());
      builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    }
  }
}

} // namespace lanework::opencl
