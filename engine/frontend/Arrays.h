// Arrays, wherever each option keeps them, with the JVM's checks.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

/// One length for each level that is allocated.
Value newArray(Round& round, const Class& type, llvm::ArrayRef<Value> lengths);
Value arrayLength(Round& round, const Value& array);
/// `kind` is the instruction's element type, for the message of a NullPointerException.
Value loadElement(Round& round, const Value& array, llvm::Value* index, Type kind);
void storeElement(Round& round, const Value& array, llvm::Value* index, const Value& value, Type kind);
/// Checks the index. Gives where a primitive element lies if other work-items can see it.
std::optional<Location> locateElement(Round& round, const Option& array, llvm::Value* index);

/// System.arraycopy.
void copyElements(Round& round, const Value& source, llvm::Value* sourceStart, const Value& target,
                  llvm::Value* targetStart, llvm::Value* count);
/// Arrays.copyOf; or without a length, clone.
Value copyArray(Round& round, const Value& array, llvm::Value* length = nullptr);

} // namespace lanework::frontend
