#include "simd/Rows.h"

#include "analysis/Recompute.h"
#include "analysis/Shape.h"
#include "simd/Step.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace lanework {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

/// An operation that cuts the integers into rows.
struct Cut {
  Value* width;
  bool givesColumn;
};

class RowFinder {
public:
  RowFinder(llvm::Function& step, unsigned lanes, bool mayDecline)
      : step_(step), lane_(parameterOf(step, StepParameter::Lane)), lanes_(lanes), mayDecline_(mayDecline),
        builder_(llvm::BasicBlock::Create(step.getContext(), "rows", &step, &step.getEntryBlock())),
        body_(builder_.GetInsertBlock()->getNextNode()) {
    builder_.SetInsertPoint(builder_.CreateBr(body_));
    firsts_[lane_] = builder_.getInt32(0);
  }

  bool run() {
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::BasicBlock*>(body_))
      for (Instruction& instruction : *block)
        if (instruction.isBinaryOp() && instruction.getType()->isIntegerTy(32)) visit(instruction);
    if (conditions_.empty()) return false;
    for (Value* condition : refuted_)
      if (llvm::isa_and_present<Instruction>(condition))
        llvm::replaceAndRecursivelySimplify(llvm::cast<Instruction>(condition), builder_.getFalse());

    auto* declined = llvm::BasicBlock::Create(step_.getContext(), "declined", &step_);
    llvm::IRBuilder<>(declined).CreateRet(builder_.getInt32(stepNotStarted));
    builder_.CreateCondBr(builder_.CreateAnd(conditions_), body_, declined);
    builder_.GetInsertPoint()->eraseFromParent();
    return true;
  }

private:
  bool isKnownAtEntry(const Value* value) const { return isRecomputable(value, lane_); }

  void visit(Instruction& operation) {
    Value *moving = operation.getOperand(0), *fixed = operation.getOperand(1);
    if (isSum(operation) && !firsts_.contains(moving)) std::swap(moving, fixed);
    Value* first = firsts_.lookup(moving);
    if (!first || !isKnownAtEntry(fixed)) return;
    if (isSum(operation))
      firsts_[&operation] = builder_.CreateAdd(first, recompute(builder_, fixed));
    else if (operation.getOpcode() == Instruction::Sub)
      firsts_[&operation] = builder_.CreateSub(first, recompute(builder_, fixed));
    else if (std::optional<Cut> cut = cutOf(operation))
      rewrite(operation, first, *cut);
  }

  std::optional<Cut> cutOf(Instruction& operation) {
    unsigned opcode = operation.getOpcode();
    if (operation.isIntDivRem())
      return Cut{operation.getOperand(1), opcode == Instruction::SRem || opcode == Instruction::URem};
    const llvm::APInt* constant = nullptr;
    if (match(&operation, m_Shr(m_Value(), m_APInt(constant))) && constant->ult(31))
      return Cut{builder_.getInt32(1U << constant->getZExtValue()), false};
    if (match(&operation, m_And(m_Value(), m_APInt(constant))) && constant->isMask() && constant->countr_one() < 31)
      return Cut{builder_.getInt(*constant + 1), true};
    return std::nullopt;
  }

  void rewrite(Instruction& operation, Value* first, Cut cut) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(cut.width);
    llvm::KnownBits known = llvm::computeKnownBits(first, step_.getDataLayout());
    bool proven = constant && constant->getSExtValue() > 0 && constant->getZExtValue() % lanes_ == 0 &&
                  known.countMinTrailingZeros() >= llvm::Log2_32(lanes_) && known.isNonNegative();
    // A divisor that is an argument is usually a width. Too many vectors would straddle rows that are known to be
    // short.
    bool worthTesting = mayDecline_ && (!constant || constant->getSExtValue() >= int64_t{4} * lanes_);
    if (!proven && !worthTesting) return;

    Value* width =
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, recompute(builder_, cut.width), builder_.getInt32(1));
    Value* column = builder_.CreateURem(first, width);
    if (!proven) {
      Value* lanes = builder_.getInt32(lanes_);
      conditions_.push_back(builder_.CreateICmpULE(first, builder_.getInt32(INT32_MAX - lanes_ + 1)));
      conditions_.push_back(builder_.CreateICmpSLE(column, builder_.CreateSub(width, lanes)));
      // Java's division takes 1 in place of a divisor of -1, and then negates. No row is that short.
      Value* condition = nullptr;
      if (match(cut.width, m_Select(m_Value(condition), m_One(), m_Value()))) refuted_.emplace_back(condition);
    }
    Value* result = cut.givesColumn ? builder_.CreateAdd(lane_, column) : builder_.CreateUDiv(first, width);
    if (cut.givesColumn) firsts_[result] = column;
    operation.replaceAllUsesWith(result);
  }

  llvm::Function& step_;
  llvm::Argument* lane_;
  unsigned lanes_;
  bool mayDecline_;
  llvm::IRBuilder<> builder_;
  llvm::BasicBlock* body_;
  /// For each value that is consecutive and known at the entry, what it is in lane 0.
  llvm::DenseMap<Value*, Value*> firsts_;
  llvm::SmallVector<Value*> conditions_;
  /// What is false whenever the conditions hold.
  llvm::SmallVector<llvm::WeakVH> refuted_;
};

} // namespace

bool recoverRows(llvm::Function& step, unsigned lanes, bool mayDecline) {
  return RowFinder(step, lanes, mayDecline).run();
}

} // namespace lanework
