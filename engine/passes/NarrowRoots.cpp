#include "passes/NarrowRoots.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace lanework {

llvm::PreservedAnalyses NarrowRoots::run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& narrowed : llvm::instructions(function)) {
    llvm::Value* operand = nullptr;
    if (match(&narrowed, m_FPTrunc(m_Sqrt(m_FPExt(m_Value(operand))))))
      narrowed.replaceAllUsesWith(llvm::IRBuilder<>(&narrowed).CreateUnaryIntrinsic(
          llvm::Intrinsic::sqrt, operand, llvm::cast<llvm::Instruction>(narrowed.getOperand(0))));
  }
  return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

} // namespace lanework
