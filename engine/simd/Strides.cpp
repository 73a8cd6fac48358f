#include "simd/Strides.h"

#include "ir/Markers.h"
#include "simd/Arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>

namespace lanework {
namespace {

using llvm::Instruction;
using llvm::Value;

class StrideEmitter {
public:
  StrideEmitter(WideBuilder& builder, Instruction& scalar)
      : builder_(builder), scalar_(scalar), shape_(builder.shapeOf(&scalar)), holds_(builder.getTrue()) {}

  Forms emit() {
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&scalar_); select && shape_.isLikely())
      return {emitSelect(*select), holds_};
    for (Value* operand : scalar_.operands()) assume(builder_.holdsFor(operand));
    // Wherever a scaled stride is made or grows, it must stay small. A negative scale counts as a large one.
    if (shape_.scale && !scalar_.getType()->isPointerTy() && !inheritsStride())
      assume(builder_.CreateICmpULE(builder_.scaleOf(shape_), builder_.getInt32(maxStride / std::abs(shape_.stride))));
    return {emitFirst(), holds_};
  }

private:
  bool isUniform(Value* value) const { return builder_.shapeOf(value).isUniform(); }
  int64_t strideOf(Value* value) const { return builder_.shapeOf(value).stride; }
  bool inheritsStride() const {
    return llvm::any_of(scalar_.operands(), [&](Value* operand) { return builder_.shapeOf(operand) == shape_; });
  }
  void assume(Value* condition) { holds_ = builder_.both(holds_, condition); }

  /// From the least lane of a value to its greatest.
  Value* spanOf(Value* value) {
    return llvm::ConstantInt::get(value->getType(), std::abs(strideOf(value)) * (builder_.lanes() - 1));
  }
  Value* leastOf(Value* value) {
    return strideOf(value) < 0 ? builder_.CreateSub(builder_.firstOf(value), spanOf(value)) : builder_.firstOf(value);
  }
  Value* greatestOf(Value* value) { return builder_.CreateAdd(leastOf(value), spanOf(value)); }

  void assumeNoWrap(Value* value, bool isSigned) {
    if (strideOf(value) == 0) return;
    assume(builder_.CreateICmp(isSigned ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT, leastOf(value),
                               greatestOf(value)));
  }

  Value* emitFirst() {
    if (markerOf(&scalar_) == Marker::Element) return emitElement();
    if (shape_.isUniform()) return copy();
    if (isSum(scalar_))
      return builder_.CreateAdd(builder_.firstOf(scalar_.getOperand(0)), builder_.firstOf(scalar_.getOperand(1)));
    if (scalar_.isIntDivRem()) return emitDivision();
    if (llvm::all_of(scalar_.operands(), [&](Value* operand) { return strideOf(operand) == 0; })) return copy();
    if (auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&scalar_)) return emitExtreme(*extreme);
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(scalar_))
      assumeNoWrap(scalar_.getOperand(0), llvm::isa<llvm::SExtInst>(scalar_));
    else if (scalar_.isBitwiseLogicOp() || (scalar_.isShift() && scalar_.getOpcode() != Instruction::Shl))
      assumeWithinBlock();
    return copy();
  }

  Value* copy() {
    Instruction* copy = scalar_.clone();
    for (llvm::Use& operand : copy->operands()) operand.set(builder_.firstOf(operand));
    // They were promised of active lanes only.
    if (!shape_.isUniform()) copy->dropPoisonGeneratingAnnotations();
    return builder_.Insert(copy);
  }

  // An active lane's index is in [0, 2^31). The least lane's is at most a span below, so it has not wrapped either.
  Value* emitElement() {
    Value *base = builder_.firstOf(scalar_.getOperand(0)), *index = scalar_.getOperand(1);
    Value* least = builder_.CreateIntCast(leastOf(index), builder_.getInt64Ty(), strideOf(index) != 0);
    if (strideOf(index) < 0) least = builder_.CreateAdd(least, builder_.CreateZExt(spanOf(index), least->getType()));
    return elementAddress(builder_, llvm::cast<llvm::CallInst>(scalar_), base, least);
  }

  // The stride holds if all lanes choose the same operand, and it has that stride.
  Value* emitSelect(llvm::SelectInst& select) {
    Value *a = select.getTrueValue(), *b = select.getFalseValue();
    auto fits = [&](Value* operand) { return !merge(builder_.shapeOf(operand), shape_).isVarying(); };
    auto isTaken = [&](Value* operand, bool when) -> Value* {
      return fits(operand) ? builder_.both(isAlways(select.getCondition(), when), builder_.holdsFor(operand))
                           : builder_.getFalse();
    };
    Value* takesA = isTaken(a, true);
    assume(builder_.CreateLogicalOr(takesA, isTaken(b, false)));
    if (fits(a) && fits(b)) return builder_.CreateSelect(takesA, builder_.firstOf(a), builder_.firstOf(b));
    return builder_.firstOf(fits(a) ? a : b);
  }

  Value* isAlways(Value* condition, bool wanted) {
    if (isUniform(condition)) return builder_.CreateICmpEQ(builder_.firstOf(condition), builder_.getInt1(wanted));
    Value* vector = builder_.vectorOf(condition);
    return builder_.CreateNot(builder_.any(builder_.where(wanted ? builder_.CreateNot(vector) : vector)));
  }

  // The stride holds if the moving operand wins in every lane.
  Value* emitExtreme(llvm::MinMaxIntrinsic& extreme) {
    Value *moving = extreme.getLHS(), *other = extreme.getRHS();
    if (strideOf(moving) == 0) std::swap(moving, other);
    assumeNoWrap(moving, extreme.isSigned());
    if (strideOf(other) != 0) {
      assumeNoWrap(other, extreme.isSigned());
      return copy();
    }
    Value* nearest = llvm::ICmpInst::isLT(extreme.getPredicate()) ? greatestOf(moving) : leastOf(moving);
    assume(builder_.CreateICmp(llvm::CmpInst::getNonStrictPredicate(extreme.getPredicate()), nearest,
                               builder_.firstOf(other)));
    return builder_.firstOf(moving);
  }

  // Lane 0 may be inactive, so its division must not be one that can trap.
  Value* emitDivision() {
    Value *dividend = scalar_.getOperand(0), *first = builder_.firstOf(dividend);
    Value* given = builder_.firstOf(scalar_.getOperand(1));
    Value* divisor =
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, given, llvm::ConstantInt::get(given->getType(), 1));
    Value* remainder = builder_.CreateURem(first, divisor);
    assume(builder_.CreateIsNotNeg(builder_.CreateOr({first, greatestOf(dividend), given})));
    assume(builder_.CreateICmpULT(builder_.CreateAdd(remainder, spanOf(dividend)), given));
    bool isRemainder = scalar_.getOpcode() == Instruction::SRem || scalar_.getOpcode() == Instruction::URem;
    return isRemainder ? remainder : builder_.CreateUDiv(first, divisor);
  }

  // The lanes must differ only in low bits that the operation treats all alike.
  void assumeWithinBlock() {
    Value *moving = scalar_.getOperand(0), *fixed = scalar_.getOperand(1);
    if (isUniform(moving)) std::swap(moving, fixed);
    if (shape_.stride == -strideOf(moving)) return; // A complement is exact.
    Value* one = llvm::ConstantInt::get(scalar_.getType(), 1);
    Value* boundary = builder_.firstOf(fixed);
    if (scalar_.isShift()) boundary = builder_.CreateShl(one, boundary);
    if (scalar_.getOpcode() == Instruction::And && shape_.stride != 0) boundary = builder_.CreateNot(boundary);
    Value* lowZeros = builder_.CreateAnd(builder_.CreateNot(boundary), builder_.CreateSub(boundary, one));
    Value* room = builder_.CreateAnd(builder_.CreateNot(builder_.firstOf(moving)), lowZeros);
    assume(builder_.CreateICmpUGE(room, spanOf(moving)));
  }

  WideBuilder& builder_;
  Instruction& scalar_;
  Shape shape_;
  Value* holds_;
};

} // namespace

Forms emitStrided(WideBuilder& builder, Instruction& scalar) { return StrideEmitter(builder, scalar).emit(); }

} // namespace lanework
