// Records, for each check, a tape that bounds its condition. If at a call the bound says "always true", the check can
// be left out. A bound that says less proves nothing, and the check stays.
#pragma once

#include "abi/Tape.h"

#include <llvm/IR/Function.h>

namespace lanework {

struct CheckProofs {
  Tape tape;
  /// For each check, in the order of the function's instructions.
  std::vector<TapeNode::Id> conditions;

  /// Which checks no work-item of such a call can fail.
  std::vector<bool> prove(const Grid& grid, int32_t passes, std::span<const uint64_t> arguments) const;
};

CheckProofs recordProofs(llvm::Function& workItem);

} // namespace lanework
