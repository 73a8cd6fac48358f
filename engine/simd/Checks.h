// The vector form of a check. It reports the lowest active lane that fails.
//
// An index with a stride is checked by one scalar comparison for the whole vector.
#pragma once

#include "simd/FailureExit.h"
#include "simd/WideBuilder.h"

namespace lanework {

class CheckWidener {
public:
  explicit CheckWidener(WideBuilder& builder) : builder_(builder) {}

  void widen(llvm::CallInst& check);

private:
  void checkCondition(llvm::CallInst& check);
  void checkStridedIndex(llvm::CallInst& check);
  void checkEachIndex(llvm::CallInst& check, llvm::Value* indices);
  llvm::Value* outside(llvm::Value* mask, llvm::Value* indices, llvm::Value* length);
  void failAtIndices(llvm::Value* mask, llvm::Value* indices, llvm::Value* length);

  WideBuilder& builder_;
  SharedExit stridedExit_, indicesExit_;
};

} // namespace lanework
