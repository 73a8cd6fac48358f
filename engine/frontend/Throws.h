// Exceptions. One that the kernel catches is a jump to its handler. Any other is a check marker with a FailureSite, and
// the exception itself is made on the host.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

Value newThrowable(Round& round, Method constructor, llvm::ArrayRef<Value> arguments);
[[noreturn]] void throwValue(Round& round, const Value& exception);

/// Throws a new java.lang.`exception` unless `ok`. `message` is text (frontend/Text.h), or null.
void throwUnless(Round& round, llvm::Value* ok, std::string_view exception, const Value& message);
void throwUnless(Round& round, llvm::Value* ok, std::string_view exception, std::string_view message);
void checkIndex(Round& round, llvm::Value* index, llvm::Value* length,
                std::string_view exception = "ArrayIndexOutOfBoundsException");
/// `value` without null, ready to be looked into. `action` completes "Cannot ...".
Value dereference(Round& round, const Value& value, const std::string& action);

/// Whether a try block in `activation` covers the instruction that it is at.
bool isInTry(const Activation& activation);
Obstacle tryAroundRecursion();

} // namespace lanework::frontend
