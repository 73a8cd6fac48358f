#include "frontend/Arithmetic.h"

#include "frontend/Throws.h"
#include "math/MathLibrary.h"

namespace lanework::frontend {
namespace {

llvm::Value* divide(Round& round, Op op, llvm::Value* dividend, llvm::Value* divisor) {
  Emitter& e = round.emitter;
  checkDivisor(round, divisor);
  // MIN / -1 wraps in Java and traps on x86.
  llvm::Value* isMinusOne = e.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(divisor->getType()));
  divisor = e.CreateSelect(isMinusOne, llvm::ConstantInt::get(divisor->getType(), 1), divisor);
  if (op == Op::Remainder) return e.CreateSRem(dividend, divisor);
  llvm::Value* quotient = e.CreateSDiv(dividend, divisor);
  return isMinusOne == e.getFalse() ? quotient : e.CreateSelect(isMinusOne, e.CreateNeg(dividend), quotient);
}

llvm::Value* computeInteger(Round& round, Op op, llvm::Value* left, llvm::Value* right) {
  Emitter& e = round.emitter;
  auto shiftCount = [&] {
    return e.CreateZExt(e.CreateAnd(right, left->getType()->getIntegerBitWidth() - 1), left->getType());
  };
  switch (op) {
  case Op::Add: return e.CreateAdd(left, right);
  case Op::Subtract: return e.CreateSub(left, right);
  case Op::Multiply: return e.CreateMul(left, right);
  case Op::ShiftLeft: return e.CreateShl(left, shiftCount());
  case Op::ShiftRight: return e.CreateAShr(left, shiftCount());
  case Op::ShiftRightUnsigned: return e.CreateLShr(left, shiftCount());
  case Op::And: return e.CreateAnd(left, right);
  case Op::Or: return e.CreateOr(left, right);
  case Op::Xor: return e.CreateXor(left, right);
  default: return divide(round, op, left, right);
  }
}

llvm::Value* computeFloating(Emitter& e, Op op, llvm::Value* left, llvm::Value* right) {
  switch (op) {
  case Op::Add: return e.CreateFAdd(left, right);
  case Op::Subtract: return e.CreateFSub(left, right);
  case Op::Multiply: return e.CreateFMul(left, right);
  case Op::Divide: return e.CreateFDiv(left, right);
  default: return e.CreateCall(declareMath(e.module(), "fmod", left->getType()), {left, right});
  }
}

bool isFloating(const Value& value) { return value.bits->getType()->isFloatingPointTy(); }

} // namespace

void checkDivisor(Round& round, llvm::Value* divisor) {
  throwUnless(round, round.emitter.CreateIsNotNull(divisor), "ArithmeticException", "/ by zero");
}

Value compute(Round& round, Op op, const Value& left, const Value& right) {
  return primitive(isFloating(left) ? computeFloating(round.emitter, op, left.bits, right.bits)
                                    : computeInteger(round, op, left.bits, right.bits));
}

Value negate(Emitter& emitter, const Value& value) {
  return primitive(isFloating(value) ? emitter.CreateFNeg(value.bits) : emitter.CreateNeg(value.bits));
}

Value convert(Emitter& emitter, const Value& value, Type to) {
  llvm::Type* type = emitter.valueType(to);
  if (type->isFloatingPointTy())
    return primitive(isFloating(value) ? emitter.CreateFPCast(value.bits, type)
                                       : emitter.CreateSIToFP(value.bits, type));
  if (isFloating(value)) return primitive(emitter.CreateIntrinsic(type, llvm::Intrinsic::fptosi_sat, {value.bits}));
  return primitive(emitter.fromMemory(emitter.CreateSExtOrTrunc(value.bits, emitter.memoryType(to)), to));
}

Value compare(Emitter& emitter, const Value& left, const Value& right, int32_t unordered) {
  auto holds = [&](llvm::CmpInst::Predicate floating, llvm::CmpInst::Predicate integer) {
    return emitter.CreateCmp(isFloating(left) ? floating : integer, left.bits, right.bits);
  };
  using P = llvm::CmpInst;
  llvm::Value* isOpposite = unordered < 0 ? holds(P::FCMP_OGT, P::ICMP_SGT) : holds(P::FCMP_OLT, P::ICMP_SLT);
  llvm::Value* otherwise =
      emitter.CreateSelect(holds(P::FCMP_OEQ, P::ICMP_EQ), emitter.getInt32(0), emitter.getInt32(unordered));
  return primitive(emitter.CreateSelect(isOpposite, emitter.getInt32(-unordered), otherwise));
}

llvm::Value* test(Emitter& emitter, Condition condition, llvm::Value* left, llvm::Value* right) {
  using P = llvm::CmpInst;
  constexpr std::array predicates{P::ICMP_EQ, P::ICMP_NE, P::ICMP_SLT, P::ICMP_SGE, P::ICMP_SGT, P::ICMP_SLE};
  return emitter.CreateICmp(predicates.at(static_cast<size_t>(condition)), left, right);
}

} // namespace lanework::frontend
