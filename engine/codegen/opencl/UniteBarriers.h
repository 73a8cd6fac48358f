// In Java's kernels a work-item that has returned or failed counts as arrived at every barrier, and work-items may wait
// at different barriers. OpenCL defines a barrier only if the whole group reaches that very one.
//
// So unless the group provably takes one path to every barrier, the kernel becomes a loop round a single barrier. In a
// *round*, each work-item runs from where it stopped to its next barrier or to its end. Those that have not ended write
// the round's number to a *stamp* in group memory, and the group leaves together after a round in which nobody did.
// Rounds use two stamps in turn, so that one is never written while a slower work-item has yet to read it.
#pragma once

#include <llvm/IR/Function.h>

namespace lanework::opencl {

constexpr const char* localIdFunction = "get_local_id";
constexpr uint64_t stampBytes = 2 * sizeof(uint32_t);

struct BarrierFacts {
  bool areUnited = false;
  /// What a work-item keeps across barriers.
  uint64_t keptBytes = 0;
};

/// The first barrier must be the one that follows the zeroing of `stamps`, and is left as it is. No block is
/// reached both through it and round it.
BarrierFacts uniteBarriers(llvm::Function& kernel, llvm::Constant* stamps);

} // namespace lanework::opencl
