// Calls. Every option of a receiver has an exact class, so each call is a choice among known methods, all inlined.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// Runs exactly that method. A receiver comes first in `arguments`, and is not null.
Value invoke(Round& round, Method method, llvm::ArrayRef<Value> arguments, Tag via = nullTag);
/// Runs the method that each option of the receiver selects.
Value invokeVirtual(Round& round, Method resolved, llvm::ArrayRef<Value> arguments);
/// A call as an invoke instruction, or a method handle, in the code of `from` makes it. Not for `new`.
Value invokeMember(Round& round, Op op, const Class& from, const MemberRef& member, llvm::ArrayRef<Value> arguments,
                   Tag via = nullTag);

Method resolveMethod(Round& round, const Class& from, const MemberRef& member);
Field resolveField(Round& round, const Class& from, const MemberRef& member);

} // namespace lanework::frontend
