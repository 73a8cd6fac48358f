// The calling convention of code compiled for the CPU.
#pragma once

#include "abi/Failure.h"

#include <cstddef>

namespace lanework {

/// Runs columns [begin, end) of row (y, z). Stops at the first work-item that fails, fills `failure` and returns false.
/// `scratch` belongs to the calling thread, is aligned to 64 bytes, and need not be initialised.
using CpuEntry = bool (*)(const uint64_t* arguments, const Grid* grid, void* scratch, FailureRecord* failure,
                          int32_t begin, int32_t end, int32_t y, int32_t z);

struct CpuRoutines {
  /// Whether columns, y and z count whole groups, and not work-items.
  bool byGroup = false;
  /// `begin` is always a multiple of this.
  int32_t step = 1;
  /// Takes whole steps only. Null if a row is shorter than a step.
  CpuEntry body = nullptr;
  /// Takes the end of a row, shorter than a step. Null if the step divides the row.
  CpuEntry tail = nullptr;
  size_t scratchBytes = 0;
};

} // namespace lanework
