#include "frontend/LengthBound.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lanework::frontend {
namespace {

using llvm::ConstantRange;

class Intervals {
public:
  Intervals(Round& round, bool assumesFields) : round_(round), assumesFields_(assumesFields) {}

  ConstantRange of(llvm::Value* value, unsigned depth = 0) {
    constexpr unsigned deepest = 32;
    if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) return {constant->getValue()};
    if (auto found = known_.find(value); found != known_.end()) return found->second;
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    std::optional<ConstantRange> range =
        instruction && depth < deepest ? evaluate(*instruction, depth + 1) : std::nullopt;
    return known_.emplace(value, range.value_or(ConstantRange::getFull(value->getType()->getIntegerBitWidth())))
        .first->second;
  }

private:
  std::optional<ConstantRange> evaluate(llvm::Instruction& value, unsigned depth) {
    unsigned width = value.getType()->getIntegerBitWidth();
    auto operand = [&](unsigned number) { return of(value.getOperand(number), depth); };
    if (std::optional<Bits> bits = assumesFields_ ? round_.roots.assume(&value) : std::nullopt)
      return ConstantRange(llvm::APInt(64, *bits).trunc(width));
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&value))
      return operand(0).binaryOp(binary->getOpcode(), operand(1));
    if (llvm::isa<llvm::TruncInst, llvm::SExtInst, llvm::ZExtInst>(value))
      return operand(0).castOp(llvm::cast<llvm::CastInst>(value).getOpcode(), width);
    if (llvm::isa<llvm::SelectInst>(value)) return operand(1).unionWith(operand(2), ConstantRange::Signed);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&value); phi && !round_.emitter.isOpen(phi)) {
      ConstantRange range = ConstantRange::getEmpty(width);
      for (llvm::Value* incoming : phi->incoming_values())
        if (!llvm::isa<llvm::PoisonValue>(incoming))
          range = range.unionWith(of(incoming, depth), ConstantRange::Signed);
      return range;
    }
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
    if (!call || !ConstantRange::isIntrinsicSupported(call->getIntrinsicID())) return std::nullopt;
    llvm::SmallVector<ConstantRange, 2> operands;
    for (llvm::Value* argument : call->args()) operands.push_back(of(argument, depth));
    return ConstantRange::intrinsic(call->getIntrinsicID(), operands);
  }

  Round& round_;
  bool assumesFields_;
  std::map<llvm::Value*, ConstantRange> known_;
};

} // namespace

std::optional<uint32_t> boundLength(Round& round, llvm::Value* length) {
  // Up to this many elements, spare room costs less than a compilation for each value of a field.
  constexpr int64_t small = 256;
  // A bound above this is more likely loose than needed.
  constexpr int64_t modest = 4096;
  auto largest = [&](bool assumesFields) {
    return Intervals(round, assumesFields).of(length).getSignedMax().getSExtValue();
  };
  int64_t bound = largest(false);
  if (bound > small) bound = largest(true);
  if (bound > modest && !llvm::isa<llvm::Constant>(length)) return std::nullopt;
  return std::max<int64_t>(bound, 0);
}

} // namespace lanework::frontend
