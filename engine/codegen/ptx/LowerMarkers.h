// Turns markers into what a GPU thread does: a failed check records the failure and ends the thread, and never traps.
#pragma once

#include <llvm/IR/Function.h>

#include <array>

namespace lanework::ptx {

/// What a failure record needs, as values that dominate every check.
struct FailureContext {
  llvm::Value* record;
  llvm::Value* pass;
  std::array<llvm::Value*, 3> globalId;
};

void lowerMarkers(llvm::Function& kernel, const FailureContext& context);

} // namespace lanework::ptx
