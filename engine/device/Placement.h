// Finds room on a device for a call's data. Small pieces are packed into one allocation, so that one transfer moves
// them all; a large one has its own, so that it can be freed alone.
#pragma once

#include "device/Accelerator.h"

namespace lanework {

struct Placement {
  Allocation allocation;
  DeviceAddress address = 0;
  /// Its place among the pieces of the allocation. Only padding lies between consecutive ones.
  uint32_t ordinal = 0;

  bool follows(const Placement& other) const { return allocation == other.allocation && ordinal == other.ordinal + 1; }
};

/// Memory that exists on both sides. On the host it is a Java array's elements, or native memory.
struct Piece {
  Object array = nullptr;
  std::byte* memory = nullptr;
  size_t bytes = 0;
  Placement placement;
  /// Whether it shares the packed allocation whatever its size.
  bool mustBePacked = false;
};

/// Sets the placement of each, packing them in this order.
void place(Accelerator& device, std::span<Piece* const> pieces);

} // namespace lanework
