// The JVM's operations on primitives, with none of the undefined cases that LLVM's have.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// For Op::Add to Op::Xor, except Negate.
Value compute(Round& round, Op op, const Value& left, const Value& right);
Value negate(Emitter& emitter, const Value& value);
Value convert(Emitter& emitter, const Value& value, Type to);
/// -1, 0 or 1; `unordered` if either is NaN.
Value compare(Emitter& emitter, const Value& left, const Value& right, int32_t unordered);
/// As an i1.
llvm::Value* test(Emitter& emitter, Condition condition, llvm::Value* left, llvm::Value* right);
void checkDivisor(Round& round, llvm::Value* divisor);

} // namespace lanework::frontend
