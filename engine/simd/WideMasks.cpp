#include "simd/WideMasks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lanework {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

bool isMask(const Value* value) { return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1); }

unsigned lanesOf(const Value* vector) { return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); }

// The width of what most comparisons and blends work on, so that few masks change width.
unsigned chooseMaskBits(llvm::Function& function) {
  int leadOfLongs = 0;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (!llvm::isa<llvm::CmpInst, llvm::SelectInst>(instruction) || !instruction.getType()->isVectorTy()) continue;
    unsigned bits = instruction.getOperand(1)->getType()->getScalarSizeInBits();
    if (bits > 1) leadOfLongs += bits == 64 ? 1 : -1;
  }
  return leadOfLongs > 0 ? 64 : 32;
}

class MaskWidener {
public:
  MaskWidener(llvm::Function& function, const VectorUnit& unit)
      : function_(function), unit_(unit), builder_(function.getContext()), bits_(chooseMaskBits(function)) {}

  void run() {
    std::vector<Instruction*> instructions;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_))
      llvm::append_range(instructions, llvm::make_pointer_range(*block));
    for (Instruction* instruction : instructions) visit(*instruction);
    for (llvm::PHINode* phi : phis_)
      for (auto [mask, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        builder_.SetInsertPoint(block->getTerminator());
        llvm::cast<llvm::PHINode>(twins_[phi])->addIncoming(twinOf(mask), block);
      }
    for (llvm::PHINode* phi : phis_) phi->replaceAllUsesWith(llvm::PoisonValue::get(phi->getType()));

    llvm::SmallVector<llvm::WeakTrackingVH> candidates(llvm::make_pointer_range(llvm::instructions(function_)));
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(candidates);
  }

private:
  llvm::Type* twinType(const Value* mask) const { return mask->getType()->getWithNewBitWidth(bits_); }

  Value* twinOf(Value* mask) {
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(mask))
      return builder_.CreateSExt(llvm::ConstantFoldConstant(constant, function_.getDataLayout()), twinType(mask));
    return twins_.at(mask);
  }

  Value* maskFrom(Value* twin) {
    Value* mask = builder_.CreateIsNeg(twin);
    twins_[mask] = twin;
    return mask;
  }

  void visit(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (Value* twin = isMask(&instruction) ? combineTwins(instruction) : nullptr) {
      twins_[&instruction] = twin;
      return;
    }
    if (Value* replacement = useTwin(instruction)) return instruction.replaceAllUsesWith(replacement);
    for (llvm::Use& operand : instruction.operands())
      if (isMask(operand) && !isMadeNearby(operand, instruction)) operand.set(maskFrom(twinOf(operand)));
    if (!isMask(&instruction)) return;
    builder_.SetInsertPoint(instruction.getNextNode());
    twins_[&instruction] = builder_.CreateSExt(&instruction, twinType(&instruction));
  }

  static bool isMadeNearby(const Value* mask, const Instruction& user) {
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(mask);
    return comparison && comparison->getParent() == user.getParent();
  }

  /// The twin of a mask that is made of other masks, or null.
  Value* combineTwins(Instruction& mask) {
    Value *a = nullptr, *b = nullptr, *condition = nullptr;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&mask))
      return builder_.CreatePHI(twinType(phi), phis_.emplace_back(phi)->getNumIncomingValues());
    if (match(&mask, m_LogicalAnd(m_Value(a), m_Value(b)))) return builder_.CreateAnd(twinOf(a), twinOf(b));
    if (match(&mask, m_LogicalOr(m_Value(a), m_Value(b)))) return builder_.CreateOr(twinOf(a), twinOf(b));
    if (match(&mask, m_Xor(m_Value(a), m_Value(b)))) return builder_.CreateXor(twinOf(a), twinOf(b));
    if (match(&mask, m_Select(m_Value(condition), m_Value(a), m_Value(b))))
      return builder_.CreateSelect(isMask(condition) ? maskFrom(twinOf(condition)) : condition, twinOf(a), twinOf(b));
    if (Value* scalar = llvm::getSplatValue(&mask))
      return builder_.CreateVectorSplat(lanesOf(&mask), builder_.CreateSExt(scalar, builder_.getIntNTy(bits_)));
    return nullptr;
  }

  /// A cheaper way to what an instruction makes of a mask, or null.
  Value* useTwin(Instruction& user) {
    Value* mask = nullptr;
    const llvm::APInt* constant = nullptr;
    llvm::CmpPredicate predicate;
    if (match(&user, m_ICmp(predicate, m_BitCast(m_Value(mask)), m_APInt(constant))) && isMask(mask) &&
        llvm::ICmpInst::isEquality(predicate) && (constant->isZero() || constant->isAllOnes())) {
      Value* signs = signsOf(fold(twinOf(mask), constant->isZero() ? Instruction::Or : Instruction::And));
      return builder_.CreateICmp(predicate, signs,
                                 llvm::ConstantInt::getSigned(signs->getType(), constant->getSExtValue()));
    }
    if (!match(&user, m_ZExtOrSExt(m_Value(mask))) || !isMask(mask) || isMadeNearby(mask, user)) return nullptr;
    Value* extended = builder_.CreateSExtOrTrunc(twinOf(mask), user.getType());
    return llvm::isa<llvm::SExtInst>(user) ? extended : builder_.CreateNeg(extended);
  }

  /// Combines the halves of a twin until it fits one register.
  Value* fold(Value* twin, Instruction::BinaryOps operation) {
    for (unsigned half = lanesOf(twin) / 2; half * bits_ >= unit_.registerBits; half /= 2) {
      Value* low = builder_.CreateShuffleVector(twin, llvm::createSequentialMask(0, half, 0));
      Value* high = builder_.CreateShuffleVector(twin, llvm::createSequentialMask(half, half, 0));
      twin = builder_.CreateBinOp(operation, low, high);
    }
    return twin;
  }

  Value* signsOf(Value* twin) {
    return builder_.CreateBitCast(builder_.CreateIsNeg(twin), builder_.getIntNTy(lanesOf(twin)));
  }

  llvm::Function& function_;
  VectorUnit unit_;
  llvm::IRBuilder<> builder_;
  unsigned bits_;
  llvm::DenseMap<Value*, Value*> twins_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

} // namespace

void widenMasks(llvm::Function& function, const VectorUnit& unit) {
  if (!unit.hasMaskRegisters) MaskWidener(function, unit).run();
}

} // namespace lanework
