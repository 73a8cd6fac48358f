// Finds the arrays that a kernel only writes, at indices that are linear in its ids and on every path to its end. If at
// a call those indices tile the array, its old contents need not go to the device.
#pragma once

#include "abi/Signature.h"
#include "abi/Tape.h"

#include <llvm/IR/Function.h>

namespace lanework {

struct Overwrites {
  /// The factor of each global id, then the constant.
  using Index = std::array<TapeNode::Id, 4>;
  struct Array {
    unsigned elementBytes;
    std::vector<Index> indices;
  };

  Tape tape;
  std::map<Slot, Array> arrays;

  /// Whether a pass in which no work-item fails writes all `bytes` at that argument, and no pass reads them.
  bool covers(Slot slot, size_t bytes, const Grid& grid, int32_t passes, std::span<const uint64_t> arguments) const;
};

Overwrites findOverwrites(llvm::Function& workItem);

} // namespace lanework
