// PTX for NVIDIA's driver to compile.
#pragma once

#include "ir/KernelModule.h"

namespace lanework {

/// The entry's parameters, in order:
///   the address of a zeroed FailureRecord, which the first work-item to fail fills;
///   i32 pass; three i32 global sizes; three i32 offsets, in blocks, which are added to the block index;
///   the signature's arguments, each with its own type.
/// If the kernel observes groups, a block must be one group, with groupMemoryBytes of dynamic shared memory.
/// If not, blocks may have any size and may overhang the range.
constexpr const char* ptxEntryName = "lanework_kernel";

/// The oldest architecture that it runs on. Barriers need that one's independent thread scheduling.
constexpr int minimumComputeCapability = 70;

std::string emitPtx(const KernelModule& module, const Dump& dump);

} // namespace lanework
