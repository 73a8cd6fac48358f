#include "passes/Relax.h"

#include "math/MathLibrary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace lanework {
namespace {

using namespace llvm::PatternMatch;

// (float) f((double) x) becomes f(x).
void narrowCall(llvm::FPTruncInst& narrowing) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(narrowing.getOperand(0));
  if (!call || !llvm::all_of(call->args(), [](llvm::Value* argument) { return match(argument, m_FPExt(m_Value())); }))
    return;
  llvm::SmallVector<llvm::Value*, 2> operands;
  for (llvm::Value* argument : call->args()) operands.push_back(llvm::cast<llvm::FPExtInst>(argument)->getOperand(0));
  llvm::IRBuilder<> builder(&narrowing);
  if (llvm::Function* routine =
          declareMath(*call->getModule(), mathNameOf(*call->getCalledFunction()), narrowing.getType()))
    narrowing.replaceAllUsesWith(builder.CreateCall(routine, operands));
}

} // namespace

void relax(llvm::Function& workItem) {
  for (llvm::Instruction& instruction : llvm::instructions(workItem))
    if (auto* narrowing = llvm::dyn_cast<llvm::FPTruncInst>(&instruction)) narrowCall(*narrowing);
  for (llvm::Instruction& instruction : llvm::instructions(workItem)) {
    if (!instruction.getType()->isFloatingPointTy() ||
        (!instruction.isBinaryOp() && !match(&instruction, m_Sqrt(m_Value()))))
      continue;
    instruction.setHasAllowContract(true);
    instruction.setHasAllowReciprocal(true);
    instruction.setHasApproxFunc(true);
  }
}

} // namespace lanework
